#include "bayesat/program/evaluator.hpp"

namespace bayesat::program::plain {

void Evaluator::bind(const Term& pattern, Lazy* value, Environment& where) {
  if (pattern.kind == Term::Kind::name) where.slots[pattern.slot] = value;
  for (std::uint32_t i = 0; i < pattern.parts.size(); ++i) {
    const auto part = [this, &pattern, value, i] {
      at(pattern, [&] { check_pattern(force(value), pattern.parts.size()); });
      return item(force(value), i);
    };
    at(pattern, [&] { bind(pattern[i], later(part), where); });
  }
}

bool Evaluator::truth(const Term& term, Environment& where) {
  return at(term, [&] { return evaluate(term, where).truth(); });
}

Value Evaluator::evaluate(const Term& term, Environment& where) {
  using enum Term::Kind;
  return at(term, [&] {
    if (term.kind == number) return pool_.value(*term.number);
    if (term.kind == boolean) return Value::of_truth(term.truth);
    if (term.kind == branch) return evaluate(term[truth(term[0], where) ? 1 : 2], where);
    if (term.kind == both) return Value::of_truth(truth(term[0], where) && truth(term[1], where));
    if (term.kind == either) return Value::of_truth(truth(term[0], where) || truth(term[1], where));
    if (term.kind == Term::Kind::name) {
      const Environment* home = &where;
      for (std::uint32_t i = 0; i < term.hops; ++i) home = home->outer;
      return force(home->slots[term.slot]);
    }
    if (term.kind != tuple && term.kind != array) return operate(term, where);
    std::vector<Lazy*> items;
    items.reserve(term.parts.size());
    for (const Term* part : term.parts) items.push_back(later(*part, where));
    return record(term.kind == tuple ? Value::Kind::tuple : Value::Kind::array, term.parts.size(),
                  [items = std::move(items)](std::uint32_t i) { return items[i]; });
  });
}

Value Evaluator::operate(const Term& term, Environment& where) {
  const Value left = evaluate(term[0], where);
  const Value right = term.parts.size() == 2 ? evaluate(term[1], where) : left;
  if (term.kind == Term::Kind::index) return item(left, checked_position(left, right));
  if (term.op == Operator::equal || term.op == Operator::unequal) {
    return Value::of_truth(equal(left, right) == (term.op == Operator::equal));
  }
  const Value result = apply(term.op, left, right, pool_);
  if (listing_ && result.is_inexact()) {
    throw Stopped(StopReason::declined, located(program_.position(term), "this number is inexact"));
  }
  return result;
}

bool Evaluator::equal(Value left, Value right) {
  if (stack_is_low()) return on_new_stack([&] { return equal(left, right); });
  pacer_.spend();
  if (!left.has_items()) return apply(Operator::equal, left, right, pool_).truth();
  if (!same_length(left, right)) return false;
  bool all = true;
  for (std::uint32_t i = 0; i < left.size; ++i) {
    const Value mine = item(left, i);
    all = equal(mine, item(right, i)) && all;
  }
  return all;
}

void Evaluator::flatten(Value value, std::vector<Value>& flat) {
  if (stack_is_low()) return on_new_stack([&] { flatten(value, flat); });
  append_flat(flat, value);
  for (std::uint32_t i = 0; value.has_items() && i < value.size; ++i) flatten(item(value, i), flat);
}

}  // namespace bayesat::program::plain

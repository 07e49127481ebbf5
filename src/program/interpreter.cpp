#include "bayesat/program/interpreter.hpp"

#include <deque>
#include <unordered_map>

#include "bayesat/program/evaluator.hpp"

namespace bayesat::program {
namespace plain {
namespace {

struct WeightZero {};

class Interpreter : Evaluator {
 public:
  Interpreter(const Program& program, const Chance& chance, NumberPool& pool,
              std::optional<std::size_t> listing, const Budget& budget)
      : Evaluator(program, pool, listing, budget), chance_(chance) {}

  Interpreted run() {
    const Term& body = *program_.body;
    environments_.push_back({nullptr, nullptr, &body, 0, 0, std::vector<Lazy*>(body.slots)});
    try {
      Lazy* result = start(body, environments_.front(), nullptr);
      std::vector<Value> flat;
      at(*body.parts.back(), [&] { flatten(force(result), flat); });
      return {std::move(flat), steps_, std::move(readings_)};
    } catch (const WeightZero&) {
      return {std::nullopt, steps_};
    }
  }

 private:
  /// Reaching a story's line: it runs now if it observes or has a target, and otherwise when demanded.
  Lazy* start(const Term& story, Environment& where, Lazy* target) {
    if (story.observes || target != nullptr) return tell(story, where, target);
    return later([this, &story, &where] { return force(tell(story, where, nullptr)); });
  }

  Lazy* tell(const Term& story, Environment& where, Lazy* target) {
    return at(story, [&]() -> Lazy* {
      if (story.kind == Term::Kind::branch)
        return start(story[truth(story[0], where) ? 1 : 2], where, target);
      if (story.kind == Term::Kind::draw) return tell_draw(story, where, target);
      if (story.kind == Term::Kind::block) return tell_block(story, where, target);
      if (story.kind == Term::Kind::call) {
        if (where.depth >= max_call_depth) refuse_depth(program_, story);
        Environment& inner =
            environments_.emplace_back(Environment{&environments_.front(), &where, &story, 0, where.depth + 1,
                                                   std::vector<Lazy*>(story.callee->slots)});
        for (std::size_t i = 0; i < story.parts.size(); ++i)
          bind((*story.callee)[i + 1], later(story[i], where), inner);
        return start((*story.callee)[0], inner, target);
      }
      if (story.kind == Term::Kind::condition && !story.clamps && !truth(story[0], where)) throw WeightZero();
      Lazy* value = story.kind == Term::Kind::give
                        ? later(story[0], where)
                        : ready(story.kind == Term::Kind::loop ? tell_loop(story, where) : Value());
      if (target == nullptr) return value;
      const Value found = force(value);
      if (!equal(found, force(target))) throw WeightZero();
      return value;
    });
  }

  Lazy* tell_draw(const Term& story, Environment& where, Lazy* target) {
    std::vector<Value> parameters;
    parameters.reserve(story.parts.size());
    for (const Term* part : story.parts) parameters.push_back(evaluate(*part, where));
    if (story.family == Family::categorical) {
      const Value weights = parameters[0];
      if (weights.kind != Value::Kind::array) weights.mismatch("an array of weights");
      parameters.clear();
      for (std::uint32_t i = 0; i < weights.size; ++i) parameters.push_back(item(weights, i));
    }
    if (target != nullptr) {
      if (!chance_.weigh(story.family, parameters, force(target))) throw WeightZero();
      if (is_continuous(story.family)) readings_.push_back(&story);
      return target;
    }
    return ready(chance_.draw(story.family, parameters, [&] {
      std::string path = address_part(story);
      for (const Environment* step = &where; step->origin != nullptr; step = step->origin) {
        path.insert(0, address_part(*step->term, step->turn));
      }
      return path;
    }));
  }

  Lazy* tell_block(const Term& story, Environment& where, Lazy* target) {
    for (const Term* line : std::span(story.parts).first(story.parts.size() - 1)) {
      if (line->kind == Term::Kind::let) {
        bind((*line)[0], later((*line)[1], where), where);
      } else if (line->kind == Term::Kind::bind && line->target != nullptr) {
        Lazy* clamp = later([this, line, &where] {
          return at(*line->target,
                    [&] { return apply(Operator::target, evaluate(*line->target, where), {}, pool_); });
        });
        start((*line)[1], where, clamp);
        bind((*line)[0], clamp, where);
      } else if (line->kind == Term::Kind::bind) {
        bind((*line)[0], start((*line)[1], where, nullptr), where);
      } else if (line->kind != Term::Kind::definition) {
        start(*line, where, nullptr);
      }
    }
    return start(*story.parts.back(), where, target);
  }

  Value tell_loop(const Term& story, Environment& where) {
    const Value source = evaluate(story[2], where);
    const bool counts = story.parts.size() == 4;
    const std::int64_t first = counts ? source.integer() : 0;
    const std::uint32_t size =
        checked_turns(counts ? Value::of_integer(evaluate(story[3], where).integer() - first + 1)
                             : apply(Operator::length, source, {}, pool_));
    const Value array = record(
        Value::Kind::array, size,
        [=, this, &story, &where,
         made = std::unordered_map<std::uint32_t, Lazy*>()](std::uint32_t turn) mutable {
          if (made.contains(turn)) return made[turn];
          Environment& inner = environments_.emplace_back(
              Environment{&where, &where, &story, turn, where.depth, std::vector<Lazy*>(story.slots)});
          bind(story[0], later([=] { return counts ? Value::of_integer(first + turn) : item(source, turn); }),
               inner);
          return made[turn] = start(story[1], inner, nullptr);
        });
    for (std::uint32_t turn = 0; story.observes && turn < size; ++turn) (*array.pointer<Record>())(turn);
    return array;
  }

  const Chance& chance_;
  std::vector<const Term*> readings_;
  std::deque<Environment> environments_;
};

}  // namespace
}  // namespace plain

Interpreted interpret(const Program& program, const Chance& chance, NumberPool& pool,
                      std::optional<std::size_t> listing, const Budget& budget) {
  if (stack_is_low()) return on_new_stack([&] { return interpret(program, chance, pool, listing, budget); });
  return plain::Interpreter(program, chance, pool, listing, budget).run();
}

}  // namespace bayesat::program

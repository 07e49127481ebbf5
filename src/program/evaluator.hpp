// The plain interpreter's expressions: a value is a closure until it is first demanded.
#pragma once

#include <deque>
#include <functional>

#include "bayesat/base/budget.hpp"
#include "bayesat/program/deep.hpp"
#include "bayesat/program/outcome.hpp"

namespace bayesat::program::plain {

struct Lazy {
  std::function<Value()> compute;
  std::optional<Value> value;
};

/// The items of a tuple or an array.
using Record = std::function<Lazy*(std::uint32_t)>;

struct Environment {
  const Environment* outer;
  const Environment* origin;
  const Term* term;
  std::uint32_t turn;
  std::size_t depth;
  std::vector<Lazy*> slots;
};

class Evaluator {
 public:
  /// For `listing`, see interpret().
  Evaluator(const Program& program, NumberPool& pool, std::optional<std::size_t> listing,
            const Budget& budget)
      : program_(program), pool_(pool), listing_(listing), pacer_(budget) {}

 protected:
  /// Counts a step, and gives a Fault in `work` the term's place.
  template <class Work>
  auto at(const Term& term, Work work) -> decltype(work()) {
    if (stack_is_low()) return on_new_stack([&] { return at(term, work); });
    if (++steps_ > max_steps) refuse_steps(program_, term);
    if (listing_ && steps_ > *listing_)
      throw Stopped(StopReason::declined, "there are too many runs to list");
    pacer_.spend(32);
    try {
      return work();
    } catch (const Fault& fault) {
      program_.refuse(term, fault.what());
    }
  }

  Lazy* later(std::function<Value()> compute) { return &lazies_.emplace_back(Lazy{std::move(compute), {}}); }
  Lazy* ready(Value value) { return &lazies_.emplace_back(Lazy{{}, value}); }
  Lazy* later(const Term& term, Environment& where) {
    return later([this, &term, &where] { return evaluate(term, where); });
  }
  static Value force(Lazy* lazy) {
    if (stack_is_low()) return on_new_stack([&] { return force(lazy); });
    if (!lazy->value) lazy->value = lazy->compute();
    return *lazy->value;
  }
  static Value item(Value value, std::uint32_t position) {
    return force((*value.pointer<Record>())(position));
  }
  Value record(Value::Kind kind, std::size_t size, Record items) {
    return Value::pointing(kind, &records_.emplace_back(std::move(items)), static_cast<std::uint32_t>(size));
  }

  void bind(const Term& pattern, Lazy* value, Environment& where);
  bool truth(const Term& term, Environment& where);
  Value evaluate(const Term& term, Environment& where);
  bool equal(Value left, Value right);
  static void flatten(Value value, std::vector<Value>& flat);

  const Program& program_;
  NumberPool& pool_;
  std::size_t steps_ = 0;

 private:
  Value operate(const Term& term, Environment& where);

  std::optional<std::size_t> listing_;
  Pacer pacer_;
  std::deque<Lazy> lazies_;
  std::deque<Record> records_;
};

}  // namespace bayesat::program::plain

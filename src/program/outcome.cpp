#include "bayesat/program/outcome.hpp"

#include <fmt/core.h>

namespace bayesat::program {

std::string result_text(std::span<const Value> flat, std::string (*leaf)(Value)) {
  std::string result;
  std::vector<Value> open;  // Each with the number of items still to come.
  for (const Value value : flat) {
    if (!open.empty()) --open.back().size;
    if (value.has_items()) {
      result += value.kind == Value::Kind::tuple ? '(' : '[';
      open.push_back(value);
      if (value.size > 0) continue;
    } else {
      result += leaf(value);
    }
    for (; !open.empty() && open.back().size == 0; open.pop_back()) {
      result += open.back().kind == Value::Kind::tuple ? ')' : ']';
    }
    if (!open.empty()) result += ", ";
  }
  return result;
}

void append_flat(std::vector<Value>& flat, Value value) {
  if (flat.size() == max_result_size) {
    throw Fault(fmt::format("the result passes the limit of {} parts", max_result_size));
  }
  if (value.has_items()) value.word = 0;
  flat.push_back(value);
}

Outcome Outcome::of(std::span<const Value> flat) {
  Outcome outcome{{}, result_text(flat)};
  for (const Value value : flat) {
    if (!value.has_items())
      outcome.leaves.push_back(value.is_number() ? value.exact() : Rational(value.word));
  }
  return outcome;
}

}  // namespace bayesat::program

#include "bayesat/formats/networks/writing/rows.hpp"

#include <cassert>

#include "bayesat/formats/networks/family.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::writing {
namespace {

/// A row's entries are its weights times multiplier / 10^places.
struct Scaling {
  Integer multiplier;
  std::size_t places;
};

Scaling scaling_for(const Integer& sum) {
  assert(sum > 0);
  if (const auto exact = exact_decimal(ratio(1, sum))) {
    const std::size_t places = sum == 1 ? 0 : exact->size() - 2;
    return {power_of_ten(places) / sum, places};
  }
  // A row that was typed with a small rounding error stays as it was typed. Others get within 10^-12 of 1.
  const std::size_t length = sum.get_str().size();
  for (std::size_t places = length - 1;; ++places) {
    const Integer one = power_of_ten(places), multiplier = (one + sum / 2) / sum;
    if (abs(multiplier * sum - one) * power_of_ten(places <= length ? 6 : 12) < one)
      return {multiplier, places};
  }
}

/// The number of places, if the weights are the row's digits as they stand.
std::optional<std::size_t> places_as_typed(const Table& table, std::size_t first) {
  std::uint64_t sum = 0;
  for (std::size_t i = first; i < first + table.states; ++i) {
    const auto word = table.weights.word(i);
    if (!word || __builtin_add_overflow(sum, *word, &sum)) return std::nullopt;
  }
  std::size_t places = 0;
  for (; sum >= 10 && sum % 10 == 0; sum /= 10) ++places;
  return sum == 1 ? std::optional(places) : std::nullopt;
}

void advance(std::vector<State>& states, const Network& network, const Node& node) {
  for (std::size_t i = states.size(); i-- > 0;) {
    states[i] = State{(index(states[i]) + 1) % network[node.parents[i]].state_count()};
    if (states[i] != State{0}) return;
  }
}

Table row_of_rule(const Network& network, Vertex vertex, std::span<const State> parent_states) {
  std::vector<Rational> row(network[vertex].state_count());
  for (std::uint32_t i = 0; i < row.size(); ++i)
    row[i] = network.probability(vertex, State{i}, parent_states);
  return Table::from_rows(network[vertex].state_count(), row);
}

/// Appends digits / 10^places.
void append_decimal(std::string& text, std::string_view digits, std::size_t places) {
  constexpr std::size_t most_leading_zeros = 8;
  if (digits == "0") places = 0;
  for (; places > 0 && digits.ends_with('0'); --places) digits.remove_suffix(1);
  if (digits.size() > places) {
    text += digits.substr(0, digits.size() - places);
    if (places > 0) text.append(".").append(digits.substr(digits.size() - places));
    return;
  }
  const std::size_t zeros = places - digits.size();
  if (zeros <= most_leading_zeros || zeros >= max_decimal_exponent) {
    text.append("0.").append(zeros, '0').append(digits);
  } else {
    append_decimal(text, digits, digits.size() - 1);
    text.append("e-").append(std::to_string(zeros + 1));
  }
}

}  // namespace

void append_row(std::string& text, const Table& table, std::size_t row, std::string_view separator) {
  const std::size_t first = row * table.states, end = first + table.states;
  if (const auto places = places_as_typed(table, first)) {
    for (std::size_t i = first; i < end; ++i) {
      if (i > first) text += separator;
      append_decimal(text, std::to_string(*table.weights.word(i)), *places);
    }
    return;
  }
  Integer common;
  for (std::size_t i = first; i < end && common != 1; ++i) common = gcd(common, table.weights[i]);
  const auto [multiplier, places] = scaling_for(table.row_sum(row) / common);
  for (std::size_t i = first; i < end; ++i) {
    if (i > first) text += separator;
    append_decimal(text, Integer(table.weights[i] / common * multiplier).get_str(), places);
  }
}

void TableWriter::write(Output& output, Vertex vertex) {
  constexpr std::size_t longest_kept = 1 << 14, most_kept = 1 << 12;
  const Node& node = network_[vertex];
  bool keep = node.rule.use_count() > 1;
  if (keep) {
    set_family_key(key_, network_, node);
    append_address(key_, node.rule.get());
    if (const auto found = spelt_.find(key_); found != spelt_.end()) {
      output << found->second;
      return;
    }
  }
  const std::size_t rows = row_count(network_, node.parents);
  if (rows * node.state_count() > max_table_entries) {
    throw InputError("the table of '" + node.name + "' has more entries than a file may hold");
  }
  const auto* const table = std::get_if<Table>(node.rule.get());
  std::vector<State> states(node.parents.size());
  text_.clear();
  for (std::size_t row = 0; row < rows; ++row) {
    before_(text_, node, states);
    if (table != nullptr) {
      append_row(text_, *table, row, separator_);
    } else {
      append_row(text_, row_of_rule(network_, vertex, states), 0, separator_);
    }
    after_(text_, node, states);
    advance(states, network_, node);
    if (text_.size() > longest_kept) {
      output << text_;
      text_.clear();
      keep = false;
    }
  }
  output << text_;
  if (!keep) return;
  if (spelt_.size() == most_kept) spelt_.clear();
  spelt_.emplace(key_, text_);
}

TableWriter::Frame fixed(std::string_view text) {
  return [text](std::string& target, const Node&, std::span<const State>) { target += text; };
}

}  // namespace bayesat::writing

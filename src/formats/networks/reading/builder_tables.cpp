// The builder's part that deals with tables.
#include <fmt/core.h>

#include <cassert>

#include "bayesat/formats/networks/family.hpp"
#include "bayesat/formats/networks/reading/builder.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::reading {
namespace {

/// A reduced network has only a few different tables. Any other would fill this cache for nothing.
constexpr std::size_t most_remembered = 1 << 12;

/// A table that spells an AND or an OR goes back to being one, so that a reduced network reads back as it
/// was built.
std::optional<Gate> gate_of(const Table& table, const Network& network, const Node& node) {
  if (table.states != 2 || table.rows() < 2) return std::nullopt;
  std::size_t count[2] = {}, last[2] = {};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const bool is_true = table.weights.is_zero(2 * row);
    if (!is_true && !table.weights.is_zero(2 * row + 1)) return std::nullopt;
    ++count[is_true];
    last[is_true] = row;
  }
  if (count[true] == 1) return Gate{Gate::Kind::all, states_of_row(network, node.parents, last[true])};
  if (count[false] != 1) return std::nullopt;
  for (const Vertex parent : node.parents) {
    if (network[parent].state_count() != 2) return std::nullopt;
  }
  return Gate{Gate::Kind::any, states_of_row(network, node.parents, table.rows() - 1 - last[false])};
}

std::string sum_text(const Rational& sum) {
  const auto decimal = exact_decimal(sum);
  return decimal && decimal->size() < 25 ? *decimal : "about " + scientific(sum, 6);
}

}  // namespace

Row flat_row(Order order, std::size_t row, std::size_t rows, std::size_t states) {
  return order == Order::child_fastest ? Row{row * states, states} : Row{row, states, rows};
}

void Builder::refuse(const char* place, const std::string& cause) const {
  input_.refuse(place, fmt::format("in the table of {}, {}", in_quotes(child().name), cause));
}

std::size_t Builder::rows() const {
  const std::size_t count = row_count(network(), child().parents);
  if (count * child().state_count() > max_table_entries) {
    refuse(places_[index(child_)],
           fmt::format("the parents call for more entries than the limit of {}", max_table_entries));
  }
  return count;
}

std::string Builder::row_name(std::size_t row) const {
  const std::vector<Vertex>& parents = child().parents;
  if (parents.empty()) return "the row";
  const std::vector<State> states = states_of_row(network(), parents, row);
  std::string name = "the row (";
  for (std::size_t i = 0; i < parents.size(); ++i) {
    name += (*network()[parents[i]].states)[index(states[i])] + (i + 1 < parents.size() ? ", " : ")");
  }
  return name;
}

void Builder::require_entries(const char* place, std::size_t found, std::size_t needed,
                              std::string_view what) const {
  if (found != needed) refuse(place, fmt::format("{} needs {} entries but has {}", what, needed, found));
}

bool Builder::reuse(std::string_view text) {
  key_.clear();
  if (text.size() > longest_reused) return false;
  set_family_key(key_, network(), child());
  key_ += text;
  const auto found = rules_.find(key_);
  if (found == rules_.end()) return false;
  file_.network.nodes[index(child_)].rule = found->second;
  return true;
}

void Builder::remember() {
  if (key_.empty()) return;
  if (rules_.size() == most_remembered) rules_.clear();
  rules_.emplace(key_, child().rule);
}

Table Builder::table(std::size_t rows, const std::function<PlacedRow(std::size_t)>& row_at,
                     const std::function<std::string(std::size_t)>& name_of, Fit worst_allowed) {
  Table table{child().state_count(), {}};
  allowance_.claim(sizeof(Rule) + rows * table.states * sizeof(std::uint64_t));
  table.weights.reserve(rows * table.states);
  const auto sum_remark = [&](std::size_t i) {
    return fmt::format("{} sums to {}", name_of(i), sum_text(entries_.sum(row_at(i).row)));
  };
  std::size_t off = 0, first_off = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto [row, place] = row_at(i);
    const Fit fit = entries_.append_weights(row, table.weights);
    allowance_.spend(row.size);
    if (fit <= Fit::close) continue;
    if (fit == Fit::negative) refuse(place, name_of(i) + " has a negative entry");
    if (fit == Fit::zero) refuse(place, name_of(i) + " sums to 0");
    if (fit > worst_allowed) refuse(place, sum_remark(i) + ", which is more than 1/100 from 1");
    if (off++ == 0) first_off = i;
  }
  assert(table.weights.size() == rows * table.states);
  if (off > 0) {
    key_.clear();  // A copy of this table deserves its own warning.
    warn(row_at(first_off).place,
         fmt::format("in the table of {}, {} and is divided by that{}", in_quotes(child().name),
                     sum_remark(first_off),
                     off > 1 ? fmt::format("; so are {} more rows by their sums", off - 1) : ""));
  }
  return table;
}

void Builder::define_rows(const std::function<PlacedRow(std::size_t)>& row_at, Fit worst_allowed) {
  Table read = table(rows(), row_at, [&](std::size_t row) { return row_name(row); }, worst_allowed);
  if (auto gate = gate_of(read, network(), child())) return define(std::move(*gate));
  define(std::move(read));
}

bool Builder::fits(Order order, Fit worst) {
  const std::size_t count = rows(), states = child().state_count();
  for (std::size_t row = 0; row < count; ++row) {
    if (entries_.fit(flat_row(order, row, count, states)) > worst) return false;
  }
  return true;
}

bool Builder::holds_percentages(Order order) {
  const std::size_t count = rows(), states = child().state_count();
  for (std::size_t row = 0; row < count; ++row) {
    if (entries_.sum(flat_row(order, row, count, states)) != 100) return false;
  }
  return true;
}

void Builder::define_flat(const char* place, Order order, Counts counts) {
  const std::size_t count = rows(), states = child().state_count(), warnings_before = warning_count_;
  require_entries(place, entries_.size(), count * states, "the list");
  const Order other = order == Order::child_fastest ? Order::child_slowest : Order::child_fastest;
  const auto hint = [&] {
    const auto pace = [](Order of) { return of == Order::child_fastest ? "fastest" : "slowest"; };
    return fmt::format("In this format's order the child varies {}; the entries would fit if it varied {}",
                       pace(order), pace(other));
  };
  const bool may_be_counts = counts == Counts::allowed && entries_.are_whole();
  try {
    define_rows([&](std::size_t row) { return PlacedRow{flat_row(order, row, count, states), place}; },
                may_be_counts ? Fit::far : Fit::rounded);
  } catch (const InputError& error) {
    if (!fits(other, Fit::rounded)) throw;
    throw InputError(fmt::format("{}. {}", error.what(), hint()));
  }
  // Rows that had to be divided by their sums are not trusted if the other order needs no such help.
  if (warning_count_ > warnings_before &&
      (fits(other, Fit::exact) || (holds_percentages(other) && !holds_percentages(order)))) {
    refuse(place, "the rows have different sums. " + hint());
  }
}

void Builder::define(Rule rule) {
  assert(!child().rule);
  file_.network.nodes[index(child_)].rule = share(std::move(rule));
}

}  // namespace bayesat::reading

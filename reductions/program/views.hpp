// What the reduction from a program computes with. A view is a function of a few vertices, as a table.
//
// Operations on views of the same vertices only make another table. A view of several vertices is settled,
// and becomes a vertex itself, once it has a name or meets a view of others. So `bernoulli (r / (r + b))` is
// one table on r and b, with no vertex for the sum or the quotient.
#pragma once

#include <exception>
#include <functional>

#include "bayesat/network/network.hpp"
#include "bayesat/program/graph.hpp"

namespace bayesat::reductions {

using program::Site;
using program::Term;
using program::Value;

/// A value, or the reason why a state has none. Errors are data, since they count only if a run reaches them.
struct Entry {
  enum class Kind : std::uint8_t { value, list, met, failed, error, unreached };
  Kind kind = Kind::met;
  /// For a list or an error, its number. For an effect that is met, how many density factors it has.
  Value value;

  static Entry of(Value value) { return {Kind::value, value}; }
  static Entry numbered(Kind kind, std::int64_t number) { return {kind, {.word = number}}; }
  bool is_sound() const { return kind <= Kind::met; }
  auto operator<=>(const Entry&) const = default;
};

inline constexpr Entry failed_entry{Entry::Kind::failed};
inline constexpr Entry unreached_entry{Entry::Kind::unreached};

using Entries = std::span<const Entry>;

std::optional<Entry> first_unsound(Entries row);

struct View {
  std::vector<Vertex> scope;   ///< Empty for a constant.
  std::vector<Entry> entries;  ///< The last vertex fastest.

  static View constant(Entry entry) { return {{}, {entry}}; }
  bool may_be_sound() const;
  bool has_error() const;
};

class ViewBuilder {
 public:
  using Masses = std::vector<std::pair<Entry, Rational>>;
  /// The builder may settle these in place.
  using Views = std::vector<View*>;

  struct Hooks {
    /// The view of a guard's test, if it has one yet.
    std::function<const View*(const Site&)> known;
    /// Told of a table's entries before they are made.
    std::function<void(double)> charge;
    /// Told of the least that a table in the making will have.
    std::function<void(double)> foresee;
  };

  ViewBuilder(Hooks hooks, const Budget& budget) : hooks_(std::move(hooks)), pacer_(budget) {}

  Network network;

  /// Rows that `guard` rules out are not computed, which is what ends a recursion on a drawn number.
  View map(const Views& inputs, const program::Guard* guard, const std::function<Entry(Entries)>& function);
  View draw(const Views& inputs, const program::Guard* guard, const std::string& name,
            const std::function<Masses(Entries)>& masses);
  /// Leaves the view with at most one vertex.
  void settle(View& view);
  Vertex add(const std::string& name, std::vector<std::string> states, std::vector<Vertex> parents,
             Rule rule);

 private:
  double row_count(std::span<const Vertex> scope) const;
  std::vector<Vertex> joint_scope(const Views& inputs);
  /// Calls `visit` for each combination of the inputs' vertices, with nothing if it is ruled out.
  std::vector<Vertex> for_each_row(const Views& inputs, const program::Guard* guard,
                                   const std::function<void(std::optional<Entries>)>& visit);
  std::vector<bool> allowed_states(Vertex vertex, const program::Guard* guard);
  std::vector<bool> allowed_rows(const std::vector<Vertex>& scope, const program::Guard* guard);
  /// For each row of `scope`, the row of `part`, whose vertices are among them.
  std::vector<std::uint32_t> projection(std::span<const Vertex> scope, std::span<const Vertex> part) const;

  Hooks hooks_;
  Pacer pacer_;
  std::map<std::string, std::size_t> names_;
  std::map<std::pair<const program::Guard*, Vertex>, std::vector<bool>> allowed_;
};

/// Numbers for what does not fit an entry: lists of values, and errors.
class EntryPool {
 public:
  static Entry empty_list() { return Entry::numbered(Entry::Kind::list, -1); }
  /// One list or value and then another.
  Entry joined(Entry first, Entry second);
  /// With each list spelled out.
  std::vector<Value> values(Entries row) const;

  template <class Error>
  Entry add_error(const Error& error) {
    const auto [place, is_new] = error_numbers_.try_emplace(error.what(), std::ssize(errors_));
    if (is_new) errors_.push_back(std::make_exception_ptr(error));
    return Entry::numbered(Entry::Kind::error, place->second);
  }
  /// Null unless the entry is an error.
  std::exception_ptr error(Entry entry) const;

 private:
  std::vector<std::pair<Entry, Entry>> lists_;
  std::map<std::pair<Entry, Entry>, std::int64_t> list_numbers_;
  std::vector<std::exception_ptr> errors_;
  std::map<std::string, std::int64_t> error_numbers_;
};

}  // namespace bayesat::reductions

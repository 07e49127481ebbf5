// What the reduction from a program computes with. A view is a function of one vertex: a value for each of
// its states. Operations on views of one vertex make another view; only those that join vertices add a
// vertex.
#pragma once

#include <functional>

#include "bayesat/network/network.hpp"
#include "bayesat/program/graph.hpp"

namespace bayesat::reductions {

/// A value, or the reason why a state has none. Errors are data, since they count only if a run reaches them.
struct Entry {
  enum class Kind : std::uint8_t { value, list, dead, trouble, unreached };
  Kind kind = Kind::value;
  program::Value value;  ///< For a list or a trouble, its number.

  bool is_sound() const { return kind <= Kind::list; }
  auto operator<=>(const Entry&) const = default;
};

inline constexpr Entry unreached{Entry::Kind::unreached};

struct View {
  std::optional<Vertex> vertex;  ///< Nothing for a constant.
  std::vector<Entry> entries;

  bool has_trouble() const;
};

class ViewBuilder {
 public:
  using Row = std::span<const Entry>;
  using Masses = std::vector<std::pair<Entry, Rational>>;
  using Views = std::vector<const View*>;

  /// `known` gives the view of a guard's test.
  ViewBuilder(std::function<const View*(const program::Site&)> known, const Budget& budget)
      : known_(std::move(known)), pacer_(budget) {}

  Network network;

  /// States that `guard` rules out are not computed, which is what ends a recursion on a drawn number.
  View map(const Views& inputs, const program::Guard* guard, const std::function<Entry(Row)>& function);
  View draw(const Views& inputs, const program::Guard* guard, const std::string& name,
            const std::function<Masses(Row)>& masses);
  Vertex add(const std::string& name, std::vector<std::string> states, std::vector<Vertex> parents,
             Rule rule);

 private:
  /// Calls `visit` for each combination of the inputs' vertices, with nothing if it is ruled out.
  std::vector<Vertex> for_each_row(const Views& inputs, const program::Guard* guard,
                                   const std::function<void(std::optional<Row>)>& visit);
  std::vector<bool> allowed(Vertex vertex, const program::Guard* guard) const;
  void charge(double entries);

  std::function<const View*(const program::Site&)> known_;
  Pacer pacer_;
  std::map<std::string, std::size_t> names_;
  double entries_ = 0;
};

}  // namespace bayesat::reductions

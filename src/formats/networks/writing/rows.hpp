// Rules as rows of decimals. Since a reader divides a row by its sum, decimals need only be in exactly the
// right proportion: thirds are three equal decimals whose sum is as good as 1 to any other tool.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "bayesat/formats/output.hpp"
#include "bayesat/network/network.hpp"

namespace bayesat::writing {

void append_row(std::string& text, const Table& table, std::size_t row, std::string_view separator);

/// Writes each vertex's rule as a table, and spells a shared rule only once.
class TableWriter {
 public:
  /// Appends what a format puts before or after a row, given the parents' states.
  using Frame = std::function<void(std::string& text, const Node& node, std::span<const State> states)>;

  TableWriter(const Network& network, Frame before, std::string_view separator, Frame after)
      : network_(network), before_(std::move(before)), separator_(separator), after_(std::move(after)) {}

  void write(Output& output, Vertex vertex);

 private:
  const Network& network_;
  Frame before_;
  std::string_view separator_;
  Frame after_;
  std::string key_, text_;
  std::unordered_map<std::string, std::string> spelt_;
};

/// A frame that is the same for every row.
TableWriter::Frame fixed(std::string_view text);

}  // namespace bayesat::writing

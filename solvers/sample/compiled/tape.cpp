#include "bayesat/sample/compiled/tape.hpp"

#include <algorithm>
#include <numeric>

#include "bayesat/sample/compiled/translate.hpp"

namespace bayesat::sample {

Tapes::Range Tapes::add(const Model& model, std::uint32_t draw, const FactorGraph::Places& factors,
                        FactorGraph::Places& rest) {
  std::map<std::string, std::vector<Instruction>> rows_by_shape;
  for (const std::uint32_t factor : factors) {
    const std::vector<Instruction> row = translate_factor(model, factor, draw);
    if (row.empty()) {
      rest.push_back(factor);
      continue;
    }
    std::string shape;
    for (const Instruction& one : row) {
      for (const auto byte : {static_cast<std::uint8_t>(one.code), one.a, one.b, one.c})
        shape += static_cast<char>(byte);
    }
    std::vector<Instruction>& rows = rows_by_shape[shape];
    rows.insert(rows.end(), row.begin(), row.end());
  }
  Range range{static_cast<std::uint32_t>(tapes_.size()), 0, 0};
  for (const auto& [shape, rows] : rows_by_shape) {
    add_tape(rows, shape.size() / 4);
    range.cost += std::size_t{tapes_.back().length} * ((tapes_.back().rows + 3) / 4);
  }
  range.end = static_cast<std::uint32_t>(tapes_.size());
  return range;
}

/// Moves what all rows share to the front, where it is evaluated once. The last instruction stays last.
void Tapes::add_tape(std::span<const Instruction> rows, std::size_t length) {
  std::vector<Instruction> merged;
  std::vector<bool> is_shared;
  for (std::size_t i = 0; i < length; ++i) {
    const Instruction& one =
        merged.emplace_back(rows[i].is_leaf() ? merge(rows.subspan(i), length) : rows[i]);
    is_shared.push_back(one.is_leaf() ? one.code <= Instruction::Code::draw
                                      : is_shared[one.a] && is_shared[one.b] && is_shared[one.c]);
  }
  is_shared.back() = false;
  std::vector<std::uint8_t> order(length);
  std::iota(order.begin(), order.end(), std::uint8_t{0});
  std::ranges::stable_partition(order, [&](std::uint8_t i) { return bool{is_shared[i]}; });
  tapes_.push_back({static_cast<std::uint32_t>(code_.instructions.size()),
                    static_cast<std::uint16_t>(std::ranges::count(is_shared, true)),
                    static_cast<std::uint16_t>(length), static_cast<std::uint32_t>(rows.size() / length)});
  std::vector<std::uint8_t> moved(length);
  for (std::uint8_t position = 0; const std::uint8_t i : order) {
    moved[i] = position++;
    Instruction& one = code_.instructions.emplace_back(merged[i]);
    for (std::uint8_t* operand : {&one.a, &one.b, &one.c}) *operand = moved[*operand];
  }
}

/// The leaves that lie `stride` apart, as one leaf if they are all alike, and otherwise as a column.
Instruction Tapes::merge(std::span<const Instruction> leaves, std::size_t stride) {
  const Instruction& first = leaves.front();
  bool are_alike = true;
  for (std::size_t i = 0; i < leaves.size(); i += stride) {
    are_alike = are_alike && leaves[i].where == first.where &&
                std::bit_cast<std::uint64_t>(leaves[i].number) == std::bit_cast<std::uint64_t>(first.number);
  }
  if (are_alike) return first;
  const auto add_column = [&](auto& column, Instruction::Code code, auto field) {
    const Instruction leaf{.code = code, .where = static_cast<std::uint32_t>(column.size())};
    for (std::size_t i = 0; i < leaves.size(); i += stride) column.push_back(leaves[i].*field);
    while (column.size() % Tape::max_lanes != 0) column.push_back(first.*field);
    return leaf;
  };
  return first.code == Instruction::Code::constant
             ? add_column(code_.constants, Instruction::Code::constants, &Instruction::number)
             : add_column(code_.draws, Instruction::Code::draws, &Instruction::where);
}

}  // namespace bayesat::sample

#include "bayesat/network/table.hpp"

#include <cassert>

#include "bayesat/base/error.hpp"

namespace bayesat {

void Naturals::push_back(const Integer& value) {
  if (value < 0) throw InputError("a table's entry is negative");
  if (value.fits_slong_p()) {
    words_.push_back(value.get_ui());
  } else {
    words_.push_back(large_flag + large_.size());
    large_.push_back(value);
  }
}

Integer Naturals::operator[](std::size_t i) const {
  return words_[i] < large_flag ? Integer(words_[i]) : large_[words_[i] - large_flag];
}

Table Table::from_rows(std::uint32_t states, std::span<const Rational> entries) {
  if (states == 0 || entries.size() % states != 0) throw InputError("a table's entries do not fill its rows");
  Table table{states, {}};
  table.weights.reserve(entries.size());
  for (std::size_t start = 0; start < entries.size(); start += states) {
    const auto row = entries.subspan(start, states);
    Integer scale = 1;
    for (const Rational& entry : row) scale = lcm(scale, entry.get_den());
    if (scale == 0) throw InputError("a table's entry has the denominator 0");
    for (const Rational& entry : row)
      table.weights.push_back(Integer(scale / entry.get_den() * entry.get_num()));
  }
  return table;
}

Integer Table::row_sum(std::size_t row) const {
  assert(row < rows());
  Integer sum;
  for (std::size_t i = row * states; i < (row + 1) * states; ++i) {
    if (const auto word = weights.word(i)) {
      sum += *word;
    } else {
      sum += weights[i];
    }
  }
  return sum;
}

Rational Table::probability(std::size_t row, std::uint32_t state) const {
  return ratio(weights[row * states + state], row_sum(row));
}

}  // namespace bayesat

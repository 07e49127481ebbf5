#include "bayesat/search/proof/script.hpp"

#include <charconv>

namespace bayesat::search {

Script& Script::step(std::string_view keyword) {
  text_.append("\n").append(keyword);
  return *this;
}

Script& Script::operator<<(std::string_view word) {
  text_.append(" ").append(word);
  return *this;
}

Script& Script::operator<<(std::int64_t number) {
  char digits[24] = " ";
  text_.append(digits, std::to_chars(digits + 1, std::end(digits), number).ptr);
  return *this;
}

Script& Script::operator<<(Literal literal) {
  return *this << (std::int64_t{index(literal.variable())} + 1) * (literal.is_positive() ? 1 : -1);
}

Script& Script::operator<<(Clause clause) {
  for (const Literal literal : clause) *this << literal;
  return *this << "0";
}

Script& Script::operator<<(const Lists<Literal>& clauses) {
  *this << static_cast<std::int64_t>(clauses.size());
  for (const Clause clause : clauses) *this << clause;
  return *this;
}

}  // namespace bayesat::search

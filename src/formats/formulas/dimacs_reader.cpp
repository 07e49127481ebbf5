// Reads tokens, not lines: only `0` ends a clause. Memory follows the text, never the header's numbers.
#include <fmt/core.h>

#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/file_kind.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/formulas/dimacs_directives.hpp"

namespace bayesat {
namespace {

class DimacsReader {
 public:
  DimacsReader(const Input& input, const DimacsOptions& options, const Budget& budget)
      : input_(input), options_(options), budget_(budget), rest_(input.content()) {}

  DimacsFile read() {
    for (read_literals(); !rest_.empty(); read_literals()) read_other();
    if (header_ == nullptr)
      throw InputError({input_.name}, "the header 'p cnf VARIABLES CLAUSES' is missing");
    check_clause_count();
    directives_.apply(input_, file_, budget_);
    return std::move(file_);
  }

 private:
  Formula& formula() { return file_.problem.formula; }
  void warn(const char* place, const std::string& remark) {
    file_.warnings.push_back(located(input_.position(place), remark));
  }

  /// The inner loop. Stops at the end, or before the first word that is not an ordinary literal.
  void read_literals() {
    constexpr std::ptrdiff_t most_digits = 9;
    const std::uint32_t variables = formula().variables;
    const char* at = rest_.data();
    for (;;) {
      while (is_space(*at)) ++at;
      const bool negated = *at == '-';
      const char* const digits = at + (negated ? 1 : 0);
      const char* end = digits;
      std::uint32_t number = 0;
      while (is_digit(*end)) number = 10 * number + static_cast<std::uint32_t>(*end++ - '0');
      if (end == digits || end - digits > most_digits || !is_space(*end) || number > variables) break;
      if (number != 0) {
        clause_.emplace_back(Variable{number - 1}, !negated);
      } else if (negated || header_ == nullptr) {
        break;
      } else {
        end_clause(at);
      }
      at = end + 1;
    }
    rest_.remove_prefix(static_cast<std::size_t>(at - rest_.data()));
  }

  void end_clause(const char* place) {
    if (clause_.empty()) empty_clause_ = place;
    formula().clauses.add(clause_);
    pacer_.spend(clause_.size() + 1);
    clause_.clear();
  }

  void read_other() {
    pacer_.spend(20);
    const char first = rest_.front();
    if (first == 'c') return read_comment(take_line(rest_).substr(1));
    if (first == '%' || first == end_of_dos_file) return read_trailer();
    const std::string_view word = take_word(rest_);
    if (word == "p") return read_header(place_of(word));
    if (word == "w") return directives_.cachet_weights.push_back(take_line(rest_));
    if (first == 'x')
      input_.refuse(place_of(word),
                    "XOR clauses ('x' lines) are not supported; encode them as plain clauses");
    read_odd_literal(word);
  }

  void read_comment(std::string_view comment) {
    if (comment.empty() || !is_space(comment.front())) return;
    directives_.add_comment(comment);
    auto property = input_.at(place_of(comment), [&] { return parse_property(comment); });
    if (property) file_.properties.push_back(std::move(*property));
  }

  /// SATLIB's files end in a `%` and a `0`, which is no empty clause.
  void read_trailer() {
    const char* const place = take_line(rest_).data();
    std::string_view word = take_word(rest_);
    while (word == "0") word = take_word(rest_);
    if (!word.empty()) warn(place, "the formula ends here, and the text that follows is ignored");
    rest_.remove_prefix(rest_.size());
  }

  void read_header(const char* place) {
    if (header_ != nullptr) input_.refuse(place, "a second header; a file holds one formula");
    header_ = place;
    const std::string_view format = take_word(rest_);
    if (format == "wcnf") {
      input_.refuse(place,
                    "'p wcnf' is ambiguous: it means clause weights in MaxSAT, and literal weights in older "
                    "counters. Write 'p cnf', with 'c p weight' lines for literal weights");
    }
    if (format != "cnf")
      input_.refuse(place, "expected the header 'p cnf', but its format is " + in_quotes(format));
    const std::string_view variables_word = take_word(rest_);
    const auto variables = parse_count(variables_word);
    std::string_view line = take_line(rest_);
    const auto clauses = parse_count(take_word(line));
    if (!variables || !clauses)
      input_.refuse(place, "the header must be 'p cnf VARIABLES CLAUSES', with two whole numbers");
    if (*variables > max_variables) {
      input_.refuse(place, fmt::format("the header declares {:.40} variables, and the limit is {}",
                                       variables_word, max_variables));
    }
    formula().variables = static_cast<std::uint32_t>(*variables);
    declared_clauses_ = *clauses;
    // A lone third number is a slip of the competition's examples. Anything more starts the clauses.
    if (!parse_count(trimmed(line))) rest_ = {line.data(), rest_.data() + rest_.size()};
  }

  /// A literal with a plus, with many leading zeros or at the very end; or else a fault.
  void read_odd_literal(std::string_view word) {
    const char* const place = word.data();
    const bool negated = word.starts_with('-');
    const std::string_view digits = word.substr(negated || word.starts_with('+') ? 1 : 0);
    const auto number = parse_count(digits);
    if (!number || (*number == 0 && negated))
      input_.refuse(place, "expected a literal, but found " + in_quotes(word));
    if (header_ == nullptr)
      input_.refuse(place, "a clause comes before the header 'p cnf VARIABLES CLAUSES'");
    if (*number > formula().variables) {
      input_.refuse(place, fmt::format("variable {:.40} is beyond the {} that the header declares", digits,
                                       formula().variables));
    }
    if (*number == 0) return end_clause(place);
    clause_.emplace_back(Variable{static_cast<std::uint32_t>(*number - 1)}, !negated);
  }

  void check_clause_count() {
    const bool left_open = !clause_.empty();
    const std::string_view text = trimmed(input_.text);
    const char* const end = text.data() + text.size();
    if (left_open) end_clause(end);
    const std::size_t found = formula().clauses.size();
    if (found != declared_clauses_) {
      const std::string mismatch =
          fmt::format("the header declares {} clauses, but the file has {}", declared_clauses_, found);
      const bool stale_header = !directives_.cachet_weights.empty();
      if (!options_.ignore_header) {
        if (left_open || (found < declared_clauses_ && !stale_header)) {
          throw InputError(input_.position(end),
                           mismatch + (left_open ? ", the last without its 0" : "") + "; it may be truncated")
              .advising("--ignore-header reads it anyway");
        }
        if (found > declared_clauses_ && empty_clause_ != nullptr) {
          input_.refuse(empty_clause_,
                        mismatch + ", and this one is empty; remove the stray 0, or correct the header");
        }
      }
      warn(header_, mismatch + "; all of them are read");
    }
    if (left_open) warn(end, "the last clause lacks its closing 0");
  }

  static constexpr char end_of_dos_file = '\x1A';

  const Input& input_;
  const DimacsOptions& options_;
  const Budget& budget_;
  Pacer pacer_{budget_};
  std::string_view rest_;
  DimacsFile file_;
  DimacsDirectives directives_;
  std::vector<Literal> clause_;
  const char* header_ = nullptr;
  const char* empty_clause_ = nullptr;
  std::uint64_t declared_clauses_ = 0;
};

}  // namespace

DimacsFile read_dimacs(const Input& input, const DimacsOptions& options, const Budget& budget) {
  if (const FileKind kind = kind_of(input); is_network(kind)) {
    throw InputError({input.name},
                     fmt::format("this is a network in {}, and a DIMACS formula is needed", name(kind)));
  }
  return DimacsReader(input, options, budget).read();
}

}  // namespace bayesat

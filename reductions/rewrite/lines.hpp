// What simplify does to the text itself: dropping lines, and setting aside those that stay as written.
#pragma once

#include <set>
#include <unordered_map>

#include "bayesat/program/graph.hpp"

namespace bayesat::reductions {

using program::Family;
using program::Graph;
using program::Operator;
using program::Program;
using program::Site;
using program::Term;
using program::Value;

/// Nothing if every line observes or is used.
std::optional<Program> without_unused_lines(const Program& program);

/// Adds every name that is used or bound in a term.
void collect_names(const Term& term, std::set<std::string>& names);

/// The text that stays as written around a rewritten part. Its terms are the whole program's.
struct Surroundings {
  std::vector<const Term*> before;
  /// What `after` needs from the rewritten part, whose result is an array of their values.
  std::vector<std::string> exports;
  /// Empty if the rewritten part is the whole program.
  std::vector<const Term*> after;
};

/// Divides the outermost lines into those to rewrite and those to keep.
class LineSplit {
 public:
  using Lines = std::set<std::size_t>;

  explicit LineSplit(const Program& program);

  /// These lines, the result, and all that depends on them.
  Lines closure(Lines lines) const;
  void keep(const Lines& lines);
  const Lines& kept() const { return kept_; }
  bool follows_kept_condition(std::size_t line) const { return line > first_kept_condition_; }

  const Program& part() const { return kept_.empty() ? whole_ : part_; }
  const Surroundings& surroundings() const { return surroundings_; }
  /// The outermost line that led to a site of the part's graph.
  std::size_t line_of(const Site& site);

 private:
  void index(const Term& term, std::size_t line);
  void build_part();

  const Program& whole_;
  struct Line {
    Lines needs;
    std::set<std::string> names;
    std::optional<std::size_t> clamps;
  };
  std::vector<Line> lines_;
  Lines kept_;
  std::size_t first_kept_condition_ = SIZE_MAX;
  Program part_;
  Surroundings surroundings_;
  std::unordered_map<const Term*, std::size_t> term_lines_;
  std::unordered_map<const program::Frame*, std::size_t> frame_lines_;
};

}  // namespace bayesat::reductions

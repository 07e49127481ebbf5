#include "bayesat/choose/choice_parts.hpp"

#include <algorithm>

namespace bayesat::choose {
namespace {

class Splitter {
 public:
  Splitter(const ChoicePart& part, const std::vector<bool>& is_chosen)
      : part_(part),
        clauses_(part.formula.clauses),
        is_chosen_(is_chosen),
        occurrences_(Lists<std::uint32_t>::grouped(std::size_t{2} * part.formula.variables,
                                                   [&](auto put) {
                                                     for (std::uint32_t i = 0; i < clauses_.size(); ++i) {
                                                       for (const Literal each : clauses_[i])
                                                         put(each.code(), i);
                                                     }
                                                   })),
        is_true_(occurrences_.size()),
        open_uses_(occurrences_.size()),
        open_literals_(clauses_.size()),
        is_done_(clauses_.size()) {}

  /// False on a conflict.
  bool propagate(std::optional<Literal> decision) {
    for (std::uint32_t code = 0; code < open_uses_.size(); ++code)
      open_uses_[code] = occurrences_[code].size();
    if (decision) assign(*decision);
    for (std::uint32_t i = 0; i < clauses_.size(); ++i) {
      open_literals_[i] = clauses_[i].size();
      if (!force_if_unit(i)) return false;
    }
    for (std::uint32_t code = 0; code < open_uses_.size(); ++code) choose_if_pure(Literal::from_code(code));
    for (std::size_t next = 0; next < trail_.size();) {
      const Literal literal = trail_[next++];
      for (const std::uint32_t clause : occurrences_[literal.code()]) satisfy(clause);
      for (const std::uint32_t clause : occurrences_[(~literal).code()]) {
        --open_literals_[clause];
        if (!force_if_unit(clause)) return false;
      }
    }
    return true;
  }

  ChoiceSplit components() {
    ChoiceSplit result;
    for (const Literal literal : trail_) {
      if (is_chosen(literal)) result.choices.emplace_back(original(literal), literal.is_positive());
    }
    renamed_.resize(part_.formula.variables);
    is_placed_.resize(part_.formula.variables);
    for (std::uint32_t i = 0; i < part_.formula.variables; ++i) {
      const Literal literal = positive(Variable{i});
      if (!is_open(literal) || is_placed_[i]) continue;
      if (open_uses_[literal.code()] + open_uses_[(~literal).code()] == 0) {
        ++result.free;
      } else {
        result.parts.push_back(component_of(Variable{i}));
      }
    }
    return result;
  }

 private:
  Variable original(Literal literal) const { return part_.original[index(literal.variable())]; }
  bool is_chosen(Literal literal) const { return is_chosen_[index(original(literal))]; }
  bool is_open(Literal literal) const { return !is_true_[literal.code()] && !is_true_[(~literal).code()]; }

  void assign(Literal literal) {
    is_true_[literal.code()] = true;
    trail_.push_back(literal);
  }

  bool force_if_unit(std::uint32_t clause) {
    if (is_done_[clause] || open_literals_[clause] > 1) return true;
    for (const Literal literal : clauses_[clause]) {
      if (is_open(literal)) assign(literal);
      if (is_true_[literal.code()]) return true;
    }
    return false;
  }

  /// Making a literal false that no clause needs can only add models.
  void choose_if_pure(Literal literal) {
    if (open_uses_[literal.code()] == 0 && is_chosen(literal) && is_open(literal)) assign(~literal);
  }

  void satisfy(std::uint32_t clause) {
    if (is_done_[clause]) return;
    is_done_[clause] = true;
    for (const Literal literal : clauses_[clause]) {
      --open_uses_[literal.code()];
      choose_if_pure(literal);
    }
  }

  /// Variables and clauses keep their order, so that equal components are written alike.
  ChoicePart component_of(Variable start) {
    std::vector<Variable> variables{start};
    std::vector<std::uint32_t> clauses;
    is_placed_[index(start)] = true;
    for (std::size_t next = 0; next < variables.size(); ++next) {
      for (const Literal sign : {positive(variables[next]), negative(variables[next])}) {
        for (const std::uint32_t clause : occurrences_[sign.code()]) {
          if (is_done_[clause]) continue;
          is_done_[clause] = true;
          clauses.push_back(clause);
          for (const Literal literal : clauses_[clause]) {
            if (!is_open(literal) || is_placed_[index(literal.variable())]) continue;
            is_placed_[index(literal.variable())] = true;
            variables.push_back(literal.variable());
          }
        }
      }
    }
    std::ranges::sort(variables);
    std::ranges::sort(clauses);
    return renumbered(variables, clauses);
  }

  ChoicePart renumbered(const std::vector<Variable>& variables, const std::vector<std::uint32_t>& clauses) {
    ChoicePart component;
    for (const Variable variable : variables) {
      renamed_[index(variable)] = component.formula.add_variable();
      component.original.push_back(part_.original[index(variable)]);
    }
    std::vector<Literal> literals;
    for (const std::uint32_t clause : clauses) {
      literals.clear();
      for (const Literal literal : clauses_[clause]) {
        if (is_open(literal))
          literals.emplace_back(renamed_[index(literal.variable())], literal.is_positive());
      }
      component.formula.clauses.add(literals);
    }
    return component;
  }

  const ChoicePart& part_;
  const Lists<Literal>& clauses_;
  const std::vector<bool>& is_chosen_;
  Lists<std::uint32_t> occurrences_;  ///< By literal code, as are the next two.
  std::vector<bool> is_true_;
  std::vector<std::size_t> open_uses_;
  std::vector<std::size_t> open_literals_;  ///< By clause, as is the next.
  std::vector<bool> is_done_;
  std::vector<Literal> trail_;
  std::vector<Variable> renamed_;
  std::vector<bool> is_placed_;
};

}  // namespace

ChoicePart whole_part(const Formula& formula) {
  ChoicePart part;
  while (part.formula.variables < formula.variables) part.original.push_back(part.formula.add_variable());
  std::vector<Literal> literals;
  for (const Clause clause : formula.clauses) {
    literals.assign(clause.begin(), clause.end());
    std::ranges::sort(literals);
    literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
    if (std::ranges::adjacent_find(literals, {}, &Literal::variable) == literals.end()) {
      part.formula.clauses.add(literals);
    }
  }
  return part;
}

std::optional<ChoiceSplit> split(const ChoicePart& part, std::optional<Literal> decision,
                                 const std::vector<bool>& is_chosen) {
  Splitter splitter(part, is_chosen);
  if (!splitter.propagate(decision)) return std::nullopt;
  return splitter.components();
}

}  // namespace bayesat::choose

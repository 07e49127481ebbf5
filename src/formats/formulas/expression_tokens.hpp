// The words and signs of a typed formula.
#pragma once

#include <string_view>

namespace bayesat {

struct ExpressionToken {
  enum class Kind {
    // The binary operators, the loosest first.
    equivalence,
    implication,
    disjunction,
    exclusion,
    conjunction,

    negation,
    open,
    close,
    truth,
    falsehood,
    name,
    unknown,
    end,
  };
  Kind kind;
  std::string_view text;

  bool is_binary() const { return kind <= Kind::conjunction; }
};

/// Removes the first token, with the blanks and `#` comments before it.
ExpressionToken take_expression_token(std::string_view& text);

}  // namespace bayesat

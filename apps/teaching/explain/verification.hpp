#pragma once

#include "bayesat/questions/verify.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::teaching {

/// A finished check, and what it was about.
struct Verified {
  const Formula& formula;
  const Vocabulary& vocabulary;
  reductions::Shape shape;
  const questions::Verification& check;
  std::vector<std::string> commands_to_check_again;  ///< For a shell. There may be none.
};

/// The formula, Cooper's network, the inference, the count, their comparison, and how to check it again.
Explanation explain_verification(const Verified& verified, const Budget& budget);

/// One HTML page with that proof and a picture of the network. It loads nothing and runs no script.
std::string verification_page(const Verified& verified, const std::string& file_name, const Budget& budget);

}  // namespace bayesat::teaching

#include <bayesat/formats/dimacs.hpp>
#include <bayesat/questions/verify.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const bayesat::DimacsFile file = bayesat::read_dimacs(bayesat::read_input(argv[1]));
  const bayesat::questions::Verification check = bayesat::questions::verify(file.problem.formula);
  std::cout << check.models.lower << " models, and the engines " << (check.agree() ? "agree" : "disagree")
            << '\n';
}

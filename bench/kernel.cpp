// The contraction kernel's time for one multiply-add, on one thread, with its operands in cache.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "bayesat/base/random.hpp"
#include "bayesat/eliminate/contract/kernel.hpp"
#include "bayesat/number/remainders.hpp"

namespace {

using namespace bayesat;
using namespace bayesat::eliminate;

constexpr std::size_t width = 64, rows = 8, terms = 14;

/// The best of several short runs, since noise only adds.
template <class Work>
double nanoseconds_each(Work work) {
  constexpr int calls = 200;
  double least = 1e9;
  for (int run = 0; run < 30; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) work();
    least = std::min(
        least, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
  }
  return least / (calls * width * rows * terms);
}

void report(std::string_view instructions, std::string_view arithmetic, double nanoseconds) {
  fmt::print("| {} | {} | {:.3f} | {:.2f} |\n", instructions, arithmetic, nanoseconds, 1 / nanoseconds);
}

}  // namespace

int main() {
  const auto prime = static_cast<double>(basis_primes(1).front());
  const double inverse = 1 / prime;
  Random random(1);
  std::vector<double> a((rows + terms) * width), b(terms * width), out(rows * width);
  for (std::vector<double>* table : {&a, &b}) {
    for (double& value : *table) value = static_cast<double>(random.next() >> 16);
  }
  std::vector<Offsets> row_offsets(rows), term_offsets(terms);
  for (std::size_t i = 0; i < rows; ++i) row_offsets[i] = {i * width, 0, i * width};
  for (std::size_t i = 0; i < terms; ++i) term_offsets[i] = {i * width, i * width, 0};

  fmt::print("| Instructions | Arithmetic | ns each | 10^9 a second |\n| --- | --- | ---: | ---: |\n");
  for (const InstructionSet set : supported_instruction_sets()) {
    for (const Ring ring : {Ring::residues, Ring::sum}) {
      const Tile tile{ring,  a.data(),    b.data(),     out.data(), width,   false,
                      false, row_offsets, term_offsets, &prime,     &inverse};
      report(name(set), ring == Ring::sum ? "doubles" : "49-bit residues",
             nanoseconds_each([&] { kernel_for(set).multiply(tile); }));
    }
  }
}

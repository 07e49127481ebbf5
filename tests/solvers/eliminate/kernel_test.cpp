#include "bayesat/eliminate/contract/kernel.hpp"

#include <cmath>

#include "bayesat/base/random.hpp"
#include "bayesat/number/remainders.hpp"
#include "bayesat/support/catch.hpp"

using namespace bayesat;
using namespace bayesat::eliminate;

TEST_CASE("residue sums stay exact at the largest values that the kernel accepts") {
  Random random(7);
  for (const InstructionSet set : supported_instruction_sets()) {
    for (const std::uint64_t modulus : basis_primes(20)) {
      const auto prime = static_cast<double>(modulus);
      const double inverse = 1 / prime;
      const std::size_t width = random.between(1, 45);
      std::vector<Offsets> terms(random.between(1, 100));
      for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = {i * width, i * width};
      const bool mixed = random.coin();
      const auto extreme = [&] {
        const double size = 0x1p48 + 1 - (random.coin() ? 0 : random.below(1'000'000));
        return mixed && random.coin() ? -size : size;
      };
      std::vector<double> a(terms.size() * width), b(a.size()), out(width);
      for (std::vector<double>* values : {&a, &b, &out}) {
        for (double& value : *values) value = extreme();
      }
      std::vector<Integer> expected(out.begin(), out.end());
      for (std::size_t i = 0; i < a.size(); ++i) expected[i % width] += Integer(a[i]) * Integer(b[i]);

      const Offsets row;
      kernel_for(set).multiply({Ring::residues,
                                a.data(),
                                b.data(),
                                out.data(),
                                width,
                                false,
                                true,
                                {&row, 1},
                                terms,
                                &prime,
                                &inverse});
      for (std::size_t i = 0; i < width; ++i) {
        REQUIRE(std::abs(out[i]) <= 0x1p48 + 1);
        REQUIRE((expected[i] - Integer(out[i])) % modulus == 0);
      }
    }
  }
}

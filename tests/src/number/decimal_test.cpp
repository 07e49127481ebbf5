#include "bayesat/number/decimal.hpp"

#include "bayesat/base/error.hpp"
#include "bayesat/base/random.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat {

TEST_CASE("numbers are read exactly") {
  CHECK(parse_rational("0.174") == ratio(87, 500));
  CHECK(parse_rational("2/4") == ratio(1, 2));
  CHECK(parse_rational("-08/010") == ratio(-4, 5));
  CHECK(parse_rational(".5") == ratio(1, 2));
  CHECK(parse_rational("+1.") == 1);
  CHECK(parse_rational("025") == 25);
  CHECK(parse_rational("1.23E+4") == 12300);
  CHECK(parse_rational("1e-30") == ratio(1, power_of_ten(30)));
}

TEST_CASE("what is no number is refused") {
  for (const char* text :
       {"", ".", "-", "e5", "1e", "1e+", "1/", "/2", "1/-2", "0.5/2", "1 2", "0x10", "nan", "1,5", "--1"}) {
    CHECK_THROWS_WITH(parse_rational(text), Mentions("not a number"));
  }
  CHECK_THROWS_WITH(parse_rational("1/0"), Mentions("zero"));
  CHECK_THROWS_WITH(parse_rational("1e-99999999999999999999999"), Mentions("limit"));
}

TEST_CASE("scientific form rounds as asked") {
  CHECK(scientific(ratio(27, 100), 17) == "2.7e-1");
  CHECK(scientific(0, 3) == "0");
  CHECK(scientific(1, 3) == "1e0");
  CHECK(scientific(ratio(2, 3), 3, Rounding::down) == "6.66e-1");
  CHECK(scientific(ratio(-2, 3), 3, Rounding::down) == "-6.67e-1");
  CHECK(scientific(ratio(1, 3), 3, Rounding::up) == "3.34e-1");
  CHECK(scientific(9996, 3) == "1e4");
  CHECK(scientific(parse_rational("1e-400000") / 3, 4) == "3.333e-400001");
}

TEST_CASE("scientific form is the rounding that fractions give") {
  Random random(3);
  for (int round = 0; round < 3000; ++round) {
    const Integer top = random.coin() ? Integer(random.between(1, 2000)) : 100'000 - random.between(1, 60);
    const Rational value = ratio(top * power_of_ten(random.below(9)) * (random.coin() ? 1 : -1),
                                 random.between(1, 12) * power_of_ten(random.below(9)));
    const unsigned digits = random.between(1, 5);
    Rational unit = ratio(1, power_of_ten(20));
    while (abs(value) >= unit * power_of_ten(digits)) unit *= 10;
    const auto floor = [&](const Rational& units) {
      Integer whole;
      mpz_fdiv_q(whole.get_mpz_t(), units.get_num_mpz_t(), units.get_den_mpz_t());
      return Rational(whole * unit);
    };
    REQUIRE(parse_rational(scientific(value, digits, Rounding::down)) == floor(value / unit));
    REQUIRE(parse_rational(scientific(value, digits, Rounding::up)) == -floor(-value / unit));
    REQUIRE(parse_rational(scientific(value, digits)) == floor(value / unit + ratio(1, 2)));
  }
}

TEST_CASE("printed bounds hold the value and its approximation") {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const Rational lower =
        ratio(random.between(1, 99999), random.between(1, 9999)) / power_of_ten(random.below(30));
    const Rational upper = lower * (1 + ratio(random.below(3), power_of_ten(random.below(25))));
    const unsigned digits = random.between(1, 18);
    const Rational down = parse_rational(scientific(lower, digits, Rounding::down));
    const Rational up = parse_rational(scientific(upper, digits, Rounding::up));
    const Rational approx = parse_rational(approximation({lower, upper}, digits));
    REQUIRE((down <= lower && upper <= up && down <= approx && approx <= up));
    REQUIRE((lower - down) * power_of_ten(digits - 1) < lower);
  }
}

TEST_CASE("an approximation has no more digits than the bounds support") {
  const auto between = [](const char* a, const char* b) {
    return approximation({parse_rational(a), parse_rational(b)});
  };
  CHECK(between("0.26999999", "0.27000002") == "2.7e-1");
  CHECK(between("0.12341", "0.12349") == "1.2345e-1");
  CHECK(between("0.99999", "1") == "1e0");
  CHECK(between("0", "0") == "0");
  CHECK(between("1/3", "1/3") == "3.3333333333333333e-1");
}

TEST_CASE("exact decimals") {
  CHECK(exact_decimal(ratio(-1, 80)) == "-0.0125");
  CHECK(exact_decimal(ratio(5, 2)) == "2.5");
  CHECK(exact_decimal(0) == "0");
  CHECK(!exact_decimal(ratio(1, 6)));
}

TEST_CASE("logarithms have 15 digits at any size") {
  CHECK(log10_text(0) == "-inf");
  CHECK(log10_text(1) == "0");
  CHECK(log10_text(1000) == "3");
  CHECK(log10_text(-6) == "0.778151250383644");
  CHECK(log10_text(power_of_two(1000000)) == "301029.995663981");
  CHECK(log10_text(1 - parse_rational("1e-30")) == "-4.34294481903252e-31");
  CHECK(log10_text(1 + parse_rational("1e-9000")) == "4.34294481903252e-9001");
}

TEST_CASE("long numbers are shortened, and say so") {
  CHECK(shortened(ratio(27, 100)) == "27/100");
  CHECK(shortened(ratio(-7, power_of_ten(99)), 12) == "-7 / 1000...0000 (100 digits)");
}

}  // namespace bayesat

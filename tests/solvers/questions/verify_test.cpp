#include "bayesat/questions/verify.hpp"

#include <cstdlib>
#include <map>
#include <utility>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/questions/count.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"
#include "stop_of.hpp"

namespace bayesat::questions {
namespace {

/// Long enough that inference ends first, even where the machine is slow.
constexpr double endless_patience = 1e30;

Techniques random_techniques(Random& random) {
  Techniques names = techniques();
  const std::uint32_t one_in = 1U << random.below(4U);
  std::erase_if(names, [&](const std::string&) { return random.below(one_in) != 0; });
  return names;
}

/// A formula over a small core, whose wide clauses also hold long runs of further variables. The runs of a
/// family share their beginning, so the clauses nest. Up to two core variables are switches: they occur in
/// every clause.
class WideFormula {
 public:
  explicit WideFormula(Random& random) : core_(3 + random.below(5U)), switches_(random.below(3U)) {
    formula.variables = core_;
    for (std::uint32_t i = random.below(6U); i > 0; --i) add(random_part(random), {});
    for (std::uint32_t families = 1 + random.below(2U); families > 0; --families) {
      std::vector<Literal> run;
      auto& members = families_.emplace_back();
      for (std::uint32_t i = 1 + random.below(8U); i > 0; --i) {
        for (std::uint32_t more = run.empty() ? 22 + random.below(6U) : random.below(4U); more > 0; --more)
          run.emplace_back(formula.add_variable(), random.coin());
        members.push_back({random_part(random), run.size()});
        std::vector<Literal> shuffled = run;
        for (std::size_t k = shuffled.size(); k > 1; --k)
          std::swap(shuffled[k - 1], shuffled[random.below(k)]);
        add(members.back().part, shuffled);
      }
    }
  }

  /// By trying the core's assignments. In a family, only the shortest clause that the core leaves open
  /// matters.
  Integer models() const {
    Integer total;
    for (std::uint32_t bits = 0; bits < 1U << core_; ++bits) {
      const auto fails = [&](const std::vector<Literal>& part) {
        return std::ranges::none_of(part, [&](Literal each) {
          return ((bits >> index(each.variable()) & 1) != 0) == each.is_positive();
        });
      };
      Integer ways = std::ranges::any_of(narrow_, fails) ? 0 : 1;
      for (const auto& members : families_) {
        const std::size_t all = members.back().run;
        const auto open = std::ranges::find_if(members, fails, &Member::part);
        ways *= power_of_two(all) - (open == members.end() ? Integer(0) : power_of_two(all - open->run));
      }
      total += ways;
    }
    return total;
  }

  Formula formula;

 private:
  struct Member {
    std::vector<Literal> part;  ///< Its literals of the core.
    std::size_t run;
  };

  std::vector<Literal> random_part(Random& random) const {
    std::vector<Literal> part;
    for (std::uint32_t i = 0; i < core_; ++i) {
      if (i < switches_ || random.below(3U) == 0) part.emplace_back(Variable{i}, random.coin());
    }
    return part;
  }

  void add(std::vector<Literal> part, const std::vector<Literal>& run) {
    if (run.empty()) narrow_.push_back(part);
    part.insert(part.end(), run.begin(), run.end());
    formula.clauses.add(part);
  }

  std::uint32_t core_, switches_;
  std::vector<std::vector<Literal>> narrow_;
  std::vector<std::vector<Member>> families_;
};

void require_verified(const Formula& formula, const Integer& models, const Techniques& without,
                      Random& random) {
  const VerifyOptions options{static_cast<reductions::Shape>(random.below(3U)), endless_patience, without};
  CAPTURE(without, options.shape);
  const Verification check = verify(formula, options, Budget({.threads = 1U << random.below(3U)}));
  REQUIRE(check.models.lower == models);
  REQUIRE(check.probability == ratio(models, power_of_two(formula.variables)));
  REQUIRE((check.agree() && check.checked_by == CheckedBy::inference));
}

/// BAYESAT_FUZZ multiplies it, for a long run.
std::uint64_t verify_seeds(std::uint64_t usual) {
  const char* factor = std::getenv("BAYESAT_FUZZ");
  return factor == nullptr ? usual : usual * std::stoull(factor);
}

}  // namespace

TEST_CASE("verify agrees with enumeration under any shape, techniques and threads") {
  for (std::uint64_t seed = 0; seed < verify_seeds(1000); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Formula formula = testing::random_formula(random, 12);
    require_verified(formula, enumerate::count(formula), random_techniques(random), random);
  }
}

TEST_CASE("verify finds the count of formulas with switches and with wide, nested clauses") {
  std::map<std::string, std::uint64_t> uses{{"switches", 0}, {"chain_links", 0}};
  for (std::uint64_t seed = 0; seed < verify_seeds(200); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const WideFormula wide(random);
    Techniques without = random_techniques(random);
    std::erase(without, "variable-elimination");  // Conditioning alone can need 2^24 branches here.
    require_verified(wide.formula, wide.models(), without, random);
    const Statistics work = count({wide.formula}, {CountEngine::search, without}).statistics;
    for (auto& [name, times] : uses) times += work[name];
  }
  for (const auto& [name, times] : uses) {
    CAPTURE(name);
    CHECK(times > 0);
  }
}

// The counter is done with the small formulas above before it would split a clause.
TEST_CASE("verify finds the count of a long path that one wide clause spans") {
  // No two neighbours are true, and of every third variable at least one is.
  constexpr std::uint32_t thirds = 600;
  Formula path{3 * thirds, {}};
  std::vector<Literal> wide;
  Integer models = 2, shorter = 1, without_thirds = 1;
  for (std::uint32_t i = 1; i < path.variables; ++i) {
    path.clauses.add({negative(Variable{i - 1}), negative(Variable{i})});
    shorter = std::exchange(models, Integer(models + shorter));
    if (i % 3 != 2) continue;
    wide.push_back(positive(Variable{i}));
    without_thirds *= 3;
  }
  path.clauses.add(wide);
  CHECK(count({path}, {CountEngine::search}).statistics["wide_clauses"] > 0);
  for (const Techniques& without : {Techniques{}, Techniques{"wide-clauses"}}) {
    const Verification check = verify(path, {.patience = endless_patience, .without = without});
    CHECK(check.models.lower == models - without_thirds);
    CHECK((check.agree() && check.checked_by == CheckedBy::inference));
  }
}

TEST_CASE("verify names the method that it used") {
  Formula ring{40, {}};
  for (std::uint32_t i = 0; i < 40; ++i)
    ring.clauses.add(
        {positive(Variable{i}), negative(Variable{(i + 1) % 40}), positive(Variable{(i + 3) % 40})});
  const auto method = [](const Formula& formula, double patience, const Techniques& without) {
    return std::string(inference_method(
        verify(formula, {.patience = patience, .without = without}, Budget({.threads = 1}))));
  };
  CHECK(method(ring, endless_patience, {"variable-elimination"}) == "conditioning on the network");
  CHECK(method(ring, 0, {}).starts_with("the checker's count"));
  Formula unit{1, {}};
  unit.clauses.add({positive(Variable{0})});
  CHECK(method(unit, endless_patience, {}) == "simplification of the network alone");
  CHECK(inference_method({.inference = {{{"open_variables", 3}, {"eliminations", 1}}}}) ==
        "variable elimination on the network");
}

TEST_CASE("a replay of the count gives the same probability") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const WideFormula wide(random);
    const bool is_wide = seed % 10 == 0;
    const Formula formula = is_wide ? wide.formula : testing::random_formula(random, 10);
    const Verification check = verify(
        formula,
        {static_cast<reductions::Shape>(seed % 3), 0, is_wide ? Techniques() : random_techniques(random)},
        Budget({.threads = 1}));
    CAPTURE(seed);
    REQUIRE((check.agree() && check.checked_by == CheckedBy::replay));
    REQUIRE(check.probability ==
            ratio(is_wide ? wide.models() : enumerate::count(formula), power_of_two(formula.variables)));
  }
}

TEST_CASE("with two threads, whichever check wins the race agrees with the count") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const WideFormula wide(random);
    const bool certifies = seed % 2 == 0;
    const Verification check =
        verify(wide.formula, {.patience = 0, .certifies = certifies}, Budget({.threads = 2}));
    REQUIRE((check.agree() && check.models.lower == wide.models()));
    REQUIRE(check.certificate.empty() != certifies);
  }
}

TEST_CASE("a stopped verification carries true bounds, and no verdict") {
  Random random(1);
  const WideFormula wide(random);
  const Budget budget({.threads = GENERATE(1U, 2U)});
  budget.stop(StopReason::interrupt);
  const Stopped stop = stop_of([&] { verify(wide.formula, {}, budget); });
  CHECK(stop.reason() == StopReason::interrupt);
  const auto* found = stop.partial<PartialVerification>();
  REQUIRE(found != nullptr);
  CHECK((found->models.lower <= wide.models() && wide.models() <= found->models.upper));
  CHECK_FALSE(Verification{*found}.agree());
}

}  // namespace bayesat::questions

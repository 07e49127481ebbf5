#include "bayesat/teaching/exercise/kind.hpp"

#include <array>

#include "bayesat/base/error.hpp"
#include "bayesat/base/suggest.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/export/sheet_json.hpp"

namespace bayesat::teaching {

std::span<const Kind> kinds() {
  static constexpr auto table = std::to_array<Kind>({
      {"joint", "Joint probability", joint_exercise},
      {"conditional", "Conditional probability", conditional_exercise},
      {"threshold", "Threshold inference", threshold_exercise},
      {"parameters", "Counting parameters", parameters_exercise},
      {"valves", "Valves", valves_exercise},
      {"dsep", "d-separation", dsep_exercise},
      {"pruning", "The pruning test", pruning_exercise},
      {"blanket", "Markov blankets", blanket_exercise},
      {"equivalence", "I-equivalence", equivalence_exercise},
      {"graphoid", "The graphoid axioms", graphoid_exercise},
      {"elimination", "Variable elimination", elimination_exercise},
      {"majsat", "MAJSAT by hand", majsat_exercise},
      {"cooper", "Cooper's reduction", cooper_exercise},
      {"repair", "A faulty reduction", repair_exercise},
      {"membership", "The membership machine", membership_exercise},
  });
  return table;
}

const Kind& kind_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Kind& kind : kinds()) {
    if (kind.name == name) return kind;
    names.emplace_back(kind.name);
  }
  const std::string nearest = suggestion(name, names);
  throw InputError("there is no kind of exercise " + in_quotes(name) +
                   (nearest.empty() ? "; the kinds are " + in_words(names) : nearest));
}

const Budget& exercise_budget() {
  static const Budget budget({.memory = std::size_t{1} << 26, .threads = 1});
  return budget;
}

Exercise draw_exercise(const Kind& kind, unsigned level, Random& random) {
  Exercise exercise = kind.draw(random, level);
  Answers& answers = *exercise.answers;
  add_context(answers.key, exercise.model,
              answers.key.form == Form::verdict ? plain_text(answers.solution) : "");
  drop_coincidences(answers.key);
  exercise.kind = kind.name;
  exercise.title = kind.title;
  exercise.level = level;
  return exercise;
}

}  // namespace bayesat::teaching

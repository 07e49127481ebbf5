#include "bayesat/teaching/draw/reduction_map.hpp"

#include "bayesat/reductions/route.hpp"

namespace bayesat::teaching {

Diagram reduction_map() {
  Diagram diagram{.description = "The map of reductions",
                  .caption =
                      "An arrow is a polynomial-time reduction. Blue problems are about formulas, and amber "
                      "ones about networks."};
  for (const auto& problem : reductions::problems()) {
    diagram.boxes.push_back(
        {std::string(problem.name), {}, is_about_networks(problem.problem) ? Tone::target : Tone::source});
  }
  for (const reductions::Step& step : reductions::steps())
    diagram.arrows.push_back({index(step.from), index(step.to), Tone::plain, std::string(step.construction)});
  return diagram;
}

}  // namespace bayesat::teaching

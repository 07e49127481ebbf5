// To Python a piece and its sums are short texts, which it only stores and sends: "0=1 7=0" and "3/8 1".
#include "jobs.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bayesat/cluster/cubes.hpp"
#include "bayesat/commands/command.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/networks/infer_command.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/number/decimal.hpp"
#include "calls.hpp"

namespace bayesat::python {
namespace {

using cluster::Cube;
using cluster::Sums;
using Texts = std::vector<std::string>;

std::vector<Cube> pieces_in(const Texts& texts) {
  std::vector<Cube> pieces(texts.size());
  std::ranges::transform(texts, pieces.begin(), cluster::cube_from_text);
  return pieces;
}

struct ScheduledJob {
  cluster::Job job;
  std::function<Json(const Sums&)> answer;  ///< Only where the job was posed, and not on the workers.
  Budget running = Budget();

  /// The result of `work`, without the GIL, or else raises Stopped.
  template <class Work>
  auto within(std::optional<double> seconds, std::size_t memory, Work work) const {
    commands::Report failure;
    {
      const nb::gil_scoped_release released;
      try {
        return work(running.part({seconds, memory, 1}));
      } catch (const Stopped& stop) {
        failure = commands::stopped({}, stop);
      } catch (const std::bad_alloc&) {
        failure = commands::stopped({}, Stopped(StopReason::memory_limit));
      }
    }
    answer_of(failure);
    throw std::logic_error("a stop must raise");
  }
};

ScheduledJob pose_count(commands::Call& call) {
  const CountingProblem& problem = commands::load_formula(call).problem;
  return {problem,
          [type = competition_type(problem), weighted = problem.weights.has_value()](const Sums& sums) {
            return Json::Object{{"count", weighted ? Json(sums.value) : commands::count_json(sums.value)},
                                {"type", type},
                                {"satisfiable", sums.support > 0}};
          }};
}

/// An undirected model's Pr(evidence) is conditional too: on the findings that the model always has.
ScheduledJob pose_inference(commands::Call& call) {
  call.arguments().exclude(commands::unnormalised_option.name, {"query", "threshold"});
  const NetworkFile& file = commands::load_network(call);
  const Question question = commands::read_question(call, file);
  if (question.over)
    throw InputError("this file asks for a most probable explanation, which cannot be split");
  const bool has_query = !question.query.empty();
  const bool normalises =
      file.undirected && !has_query && !call.arguments().has(commands::unnormalised_option.name);
  if (normalises && !question.evidence.likelihoods.empty()) {
    call.arguments().refuse("on a MARKOV file, --likelihood needs --query or --unnormalised");
  }
  cluster::InferenceJob job{file.network, normalises ? question.evidence.findings : question.query,
                            commands::complete_evidence(normalises ? Evidence() : question.evidence, file)};
  const Rational scale = file.undirected ? file.undirected->scale : 1;
  return {std::move(job), [=, threshold = question.threshold](const Sums& sums) {
            const bool divides = has_query || normalises;
            if (divides && sums.support == 0) throw questions::ImpossibleEvidence();
            const Rational sum = sums.value * scale;
            const Rational exact = divides ? Rational(sums.value / sums.support) : sum;
            questions::Inferred inferred{{exact, exact}};
            if (threshold) inferred.verdict = questions::decide(inferred.probability, *threshold);
            Json json = commands::probability_json(inferred, threshold);
            if (!has_query) json.add("log10_pr", Json::Decimal{log10_text(sum)});
            return json;
          }};
}

/// Takes those of the command's options that say what is asked, and none that say how to answer.
ScheduledJob pose(const std::string& name, const nb::tuple& operands, const nb::dict& options) {
  commands::Command command = commands::find_command(name);
  command.options = name == "count" ? std::vector{commands::formula_option, commands::ignore_header_option}
                                    : std::vector{commands::query_option,         commands::evidence_option,
                                                  commands::evidence_file_option, commands::likelihood_option,
                                                  commands::threshold_option,     commands::or_equal_option,
                                                  commands::unnormalised_option};
  ScheduledJob posed;
  run_call(command, operands, options, [&](commands::Call& call) {
    posed = name == "count" ? pose_count(call) : pose_inference(call);
    return commands::Report();
  });
  return posed;
}

nb::object join_pieces(const ScheduledJob& self, const Texts& pieces, const Texts& sums) {
  return run_call({.name = "join"}, nb::tuple(), nb::dict(), [&](commands::Call&) {
    std::vector<Sums> parts(sums.size());
    std::ranges::transform(sums, parts.begin(), cluster::sums_from_text);
    return commands::Report{.json = self.answer(cluster::join(self.job, pieces_in(pieces), parts))};
  });
}

Texts split_piece(const ScheduledJob& self, const std::string& piece, std::size_t parts, std::size_t needed,
                  std::size_t memory) {
  return self.within(std::nullopt, memory, [&](const Budget& budget) {
    Texts texts;
    for (const Cube& part :
         cluster::split(self.job, cluster::cube_from_text(piece), {parts, needed}, budget)) {
      texts.push_back(cluster::cube_text(part));
    }
    return texts;
  });
}

std::string sum_piece(const ScheduledJob& self, const std::string& piece, std::optional<double> seconds,
                      std::size_t memory) {
  return self.within(seconds, memory, [&](const Budget& budget) {
    return cluster::sums_text(cluster::solve_cube(self.job, cluster::cube_from_text(piece), budget));
  });
}

}  // namespace

void bind_jobs(nb::module_& module) {
  using namespace nb::literals;
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<ScheduledJob>(module, "Job")
      .def_static("pose", pose)
      .def_static(
          "from_text", [](const std::string& text) { return ScheduledJob{cluster::job_from_text(text)}; },
          without_gil)
      .def(
          "text", [](const ScheduledJob& self) { return cluster::job_text(self.job); }, without_gil)
      .def("split", split_piece)
      .def("solve", sum_piece, "piece"_a, "seconds"_a.none(), "memory"_a)
      .def("cancel", [](const ScheduledJob& self) { self.running.stop(StopReason::cancelled); })
      .def("check", [](const ScheduledJob& self,
                       const Texts& pieces) { cluster::check_partition(self.job, pieces_in(pieces)); })
      .def("join", join_pieces);
}

}  // namespace bayesat::python

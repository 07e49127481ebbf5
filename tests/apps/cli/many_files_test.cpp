#include <sstream>

#include "bayesat/support/catch.hpp"
#include "process.hpp"

namespace bayesat::testing {
namespace {

const std::string with_three_formulas =
    "mkdir -p set/deep; printf 'p cnf 2 1\\n1 2 0\\n' > set/f2.cnf\n"
    "printf 'p cnf 1 2\\n1 0\\n-1 0\\n' | gzip > set/f10.CNF.gz; printf 'p cnf 100 0\\n' > "
    "set/deep/all.cnf\n";

/// One key of each line of JSON, between blanks.
std::string down_the_rows(const Outcome& outcome, const std::string& key) {
  std::string values;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    const Json row = Json::parse(line);
    std::string value = "absent";
    for (const auto& [name, member] : row.as<Json::Object>()) {
      if (name == key) value = member.dump();
    }
    std::erase(value, '"');
    values += (values.empty() ? "" : " ") + value;
  }
  return values;
}

bool has_text(const std::string& whole, const std::string& part) {
  return whole.find(part) != std::string::npos;
}

TEST_CASE("a folder gives a row for each formula, in natural order") {
  const auto rows = [](const std::string& command) {
    Outcome outcome = shell(with_three_formulas + "touch set/README set/.hidden.cnf; $bayesat " + command);
    CHECK(outcome.exit == 0);
    CHECK(has_text(outcome.err, "left out 1 file not named .cnf or .dimacs, such as set/README"));
    return outcome;
  };
  const Outcome counts = rows("count set --json");
  CHECK(down_the_rows(counts, "file") == "set/deep/all.cnf set/f2.cnf set/f10.CNF.gz");
  CHECK(down_the_rows(counts, "count") == "1267650600228229401496703205376 3 0");
  CHECK(down_the_rows(rows("verify set --json"), "agree") == "true true true");
  CHECK(down_the_rows(rows("sat set --json"), "satisfiable") == "true true false");
  CHECK(down_the_rows(rows("majsat set --json --threshold 3/4"), "majority") == "true false false");
  CHECK(has_text(rows("count set").out, "~1.2676506e30"));
}

TEST_CASE("a bad file costs only its own row") {
  const Outcome outcome =
      shell(with_three_formulas +
            "printf 'p cnf 1 1\\n1 x 0\\n' > bad.cnf; mkdir empty\n"
            "$bayesat count bad.cnf absent.cnf empty - set/f2.cnf --json < set/f10.CNF.gz");
  CHECK(outcome.exit == 2);
  CHECK(down_the_rows(outcome, "status") == "error error error answered answered");
  CHECK(down_the_rows(outcome, "count") == "absent absent absent 0 3");
  CHECK(has_text(down_the_rows(outcome, "message"), "bad.cnf:2"));
  CHECK(has_text(outcome.err, "no answer for 3 of 5 files"));
}

TEST_CASE("a bad option is refused once for all files") {
  for (const char* words : {"count set --engine serch", "count set --csv --json", "sat set --all",
                            "majsat set --threshold 2", "count set --jobs 0", "count - -", "count --csv"}) {
    CAPTURE(words);
    const Outcome outcome = shell(with_three_formulas + "$bayesat " + words);
    CHECK(outcome.exit == 2);
    CHECK(outcome.out.empty());
  }
}

TEST_CASE("file names stay text in CSV, and on one line in a table") {
  const std::string files = "for f in '=1+1' '-a,\"b' $'c\\nd'; do echo 'p cnf 1 0' > \"./$f\"; done\n";
  const Outcome csv =
      shell(files + "$bayesat count --csv -- '=1+1' '-a,\"b' | sed -E 's/[0-9]+\\.[0-9]{3}/T/'");
  CHECK(csv.out ==
        "file,status,seconds,type,count,message\n'=1+1,answered,T,mc,2,\n\"'-a,\"\"b\",answered,T,mc,2,\n");
  CHECK(has_text(shell(files + "$bayesat count $'c\\nd' --jobs 1").out, "\"c\\nd\"  answered"));
}

TEST_CASE("each file has its own limits, and its row keeps its place") {
  const Outcome late = shell("$unruly misbehave freeze multiply --jobs 2 --time-limit 0.2 --json");
  CHECK(late.exit == 3);
  CHECK(down_the_rows(late, "file") == "freeze multiply");
  CHECK(down_the_rows(late, "stopped") == "time_limit time_limit");
  const Outcome greedy = shell("$unruly misbehave hoard fine --jobs 2 --memory-limit 200M --json");
  CHECK(down_the_rows(greedy, "stopped") == "memory_limit absent");
  CHECK(down_the_rows(greedy, "lower") == "1 absent");
}

TEST_CASE("no other outcome hides a failed check") {
  const Outcome outcome = shell("$unruly misbehave hoard disagree hoard fine --memory-limit 200M --json");
  CHECK(outcome.exit == 1);
  CHECK(down_the_rows(outcome, "status") == "stopped failed stopped answered");
  const Outcome crashed = shell("ulimit -c 0; $unruly misbehave crash fine --json");
  CHECK(crashed.exit == 1);
  CHECK(down_the_rows(crashed, "status") == "failed answered");
}

/// Signals the parent alone, once both of its children are at work, and says if either outlives it.
Outcome after_signal(const std::string& signal, const std::string& files) {
  return shell("$unruly misbehave " + files + " --jobs 2 --json > rows & parent=$!\n" + R"(
    until grep -q fine rows && set -- $(cat /proc/$parent/task/$parent/children) && [ $# = 2 ]; do sleep 0.02; done
    kill -)" + signal +
               R"( $parent; wait $parent; code=$?; cat rows
    alive() { grep -qs '^State:.[^Z]' /proc/$1/status /proc/$2/status; }
    while alive $@; do sleep 0.02; done; exit $code)");
}

TEST_CASE("an interrupt stops every file, and no process is left") {
  const Outcome interrupted = after_signal("INT", "fine multiply freeze never");
  CHECK(interrupted.exit == 3);
  CHECK(down_the_rows(interrupted, "stopped") == "absent interrupt interrupt interrupt");
  CHECK(after_signal("INT", "disagree fine multiply freeze").exit == 1);
  CHECK(after_signal("KILL", "fine multiply freeze").exit == 137);
}

}  // namespace
}  // namespace bayesat::testing

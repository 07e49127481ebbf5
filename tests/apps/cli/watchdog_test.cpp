#include "bayesat/support/catch.hpp"
#include "process.hpp"

namespace bayesat::testing {

TEST_CASE("the time limit ends a command that never polls") {
  const Outcome outcome = shell("$unruly misbehave multiply --time-limit 0.1 --json");
  CHECK(outcome.exit == 3);
  CHECK_THAT(outcome.out, Mentions("\"stopped\": \"time_limit\"}\n"));
  CHECK_THAT(outcome.err, Mentions("time limit"));
}

TEST_CASE("Ctrl-C and SIGTERM end a command that never polls, with what it had proved") {
  const std::string signal = GENERATE("INT", "TERM");
  const Outcome outcome = shell(
      "mkfifo err; $unruly misbehave multiply 2>err &\n"
      "{ read started; kill -" +
      signal + " $!; cat >&2; } <err; wait $!");
  CHECK(outcome.exit == 3);
  CHECK(outcome.out == "so far\n");
  CHECK_THAT(outcome.err, Mentions("interrupted"));
}

TEST_CASE("resident memory is policed") {
  const Outcome outcome = shell("$unruly misbehave hoard --memory-limit 50M --json");
  CHECK(outcome.exit == 3);
  CHECK_THAT(outcome.out, Mentions("memory_limit"));
}

// A sanitizer reserves terabytes of address space, and so cannot start under `ulimit -v`.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("a failed allocation is a stop, not an abort") {
  const std::string how = GENERATE("gmp", "new", "thread");
  const Outcome outcome = shell("ulimit -v 1000000; $unruly misbehave exhaust-" + how);
  CHECK(outcome.exit == 3);
  CHECK(outcome.out == "so far\n");
  CHECK_THAT(outcome.err, Mentions("out of memory"));
}
#endif

TEST_CASE("a closed pipe ends the run quietly") {
  const Outcome outcome = shell("set -o pipefail; $unruly misbehave flood | head -1");
  CHECK(outcome.exit == 3);
  CHECK(outcome.out == "more\n");
  CHECK(outcome.err == "bayesat: warning: started\n");
}

TEST_CASE("so does a closed pipe that an instance is written to") {
  const Outcome outcome =
      shell("set -o pipefail; $bayesat generate pigeonhole --holes 60 | head -1 >/dev/null");
  CHECK(outcome.exit == 3);
  CHECK(outcome.err.empty());
}

#ifndef __SANITIZE_THREAD__  // It holds back a signal while the thread waits for a lock.
TEST_CASE("a reader that never reads does not defeat the time limit") {
  CHECK(shell("mkfifo out; exec 3<>out; $unruly misbehave flood --time-limit 0.1 >out").exit == 3);
}
#endif

TEST_CASE("a full disk is an error") {
  const Outcome outcome = shell("$bayesat --help >/dev/full");
  CHECK(outcome.exit == 2);
  CHECK_THAT(outcome.err, Mentions("cannot write to standard output: No space left"));
}

TEST_CASE("progress shows on a terminal, and not in a pipe") {
  // The run in the pipe starts first, and ends once the other has shown progress twice.
  const Outcome outcome = shell(R"(
    mkfifo err; $unruly misbehave multiply 2>err & piped=$!
    exec 3<err; read started <&3
    script -fqec "echo \$\$ >pid; exec $unruly misbehave multiply" /dev/null >shown &
    until (($(grep -so working shown | wc -l) > 1)); do sleep 0.05; done
    kill $piped $(<pid); cat <&3 >&2; wait; cat shown)");
  CHECK_THAT(outcome.out, Mentions("working"));
  CHECK_THAT(outcome.err, !Mentions("working"));
}

}  // namespace bayesat::testing

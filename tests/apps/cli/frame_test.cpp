#include <fmt/core.h>

#include "bayesat/commands/name_lists.hpp"
#include "bayesat/support/catch.hpp"
#include "outcome.hpp"

namespace bayesat::testing {
namespace {

using namespace cli;

Report echo(Call& call) {
  const Arguments& arguments = call.arguments();
  if (call.operand() == "bug") throw std::logic_error("broken");
  return {call.operand(), Json::Object{{"weight", arguments.number("weight")},
                                       {"chance", arguments.probability("chance")},
                                       {"colour", arguments.choice("colour", {"red", "green", "blue"})},
                                       {"items", arguments.texts("item").size()},
                                       {"memory", call.budget().memory()}}};
}

const std::vector<Command>& toy_commands() {
  static const std::vector<Command> one{{.name = "echo",
                                         .operands = "WORD",
                                         .options = {{"weight", "W"},
                                                     {"chance", "P"},
                                                     {"colour", "C"},
                                                     {.name = "item", .value = "I", .repeats = true}},
                                         .run = echo}};
  return one;
}

Json echoed(Words options) {
  options.insert(options.begin(), {"echo", "word", "--json"});
  return Json::parse(run(options, toy_commands()).out);
}

std::string refused(Words options) {
  options.insert(options.begin(), {"echo", "word"});
  return refusal(options, toy_commands());
}

}  // namespace

TEST_CASE("numbers are read exactly, negative ones too") {
  CHECK(text(echoed({"--weight", "-3"})["weight"]) == "-3");
  CHECK(text(echoed({"--weight=-0.5"})["weight"]) == "-1/2");
  CHECK(text(echoed({"--chance", "0.174"})["chance"]) == "87/500");
  CHECK_THAT(refused({"--chance", "-1/2"}), Mentions("--chance takes a probability between 0 and 1"));
  CHECK_THAT(refused({"--chance", "half"}), Mentions("not 'half'"));
  CHECK_THAT(refused({"--threads", "0"}), Mentions("at least 1"));
  CHECK_THAT(refused({"--time-limit", "-1"}), Mentions("positive"));
}

TEST_CASE("sizes take units") {
  for (const char* size : {"512M", "512mb", "0.5G", "512 MiB", "524288k", "536870912"}) {
    CHECK(echoed({"--memory-limit", size})["memory"] == Json(1 << 29));
  }
  for (const char* size : {"M", "5X", "-5M", "500", "5MM"}) {
    CHECK_THAT(refused({"--memory-limit", size}), Mentions("such as 500M"));
  }
}

TEST_CASE("a slip gets the nearest name, and no prefix is guessed") {
  CHECK_THAT(refusal({"ehco"}, toy_commands()), Mentions("did you mean 'echo'"));
  CHECK_THAT(refused({"--wieght=1"}), Mentions("did you mean '--weight'"));
  CHECK_THAT(refused({"--mem", "1G"}), Mentions("did you mean '--memory-limit'"));
  CHECK_THAT(refused({"-json"}), Mentions("did you mean '--json'"));
  CHECK_THAT(refused({"--colour", "gren"}), Mentions("red, green or blue, not 'gren'; did you mean 'green'"));
}

TEST_CASE("usage is checked") {
  CHECK_THAT(refusal({}), Mentions("Usage"));
  CHECK_THAT(refusal({"echo"}, toy_commands()), Mentions("echo needs WORD"));
  CHECK_THAT(refused({"more"}), Mentions("unexpected argument 'more'"));
  CHECK_THAT(refused({"--weight"}), Mentions("--weight"));
  CHECK_THAT(refused({"--weight", "--json"}), Mentions("--weight needs a value"));
  CHECK_THAT(refused({"--weight", "1", "--weight", "2"}), Mentions("twice"));
  CHECK(echoed({"--item", "a", "--item", "b"})["items"] == Json(2));
  CHECK(run({"echo", "-"}, toy_commands()).out == "-");
  CHECK(run({"echo", "--", "--json"}, toy_commands()).out == "--json");
}

TEST_CASE("a fault of our own is not blamed on the input") {
  const Outcome outcome = run({"echo", "bug"}, toy_commands());
  CHECK(outcome.exit == 1);
  CHECK_THAT(outcome.err, Mentions("internal error: broken"));
}

TEST_CASE("help names every command and option") {
  CHECK(run({"--version"}).out.starts_with("bayesat 0."));
  for (const Command& command : all_commands()) {
    const std::string name(command.name);
    CHECK_THAT(run({"--help"}).out, Mentions("  " + name + " "));
    const std::string page = run({name, "--help"}).out;
    CHECK(page == run({"help", name}).out);
    for (const Option& option : command.options) CHECK_THAT(page, Mentions(fmt::format("--{}", option.name)));
  }
}

TEST_CASE("lists split at commas and at the first equals sign") {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  CHECK(split_pairs("A=a, B = b c,") == Pairs{{"A", "a"}, {"B", "b c"}});
  CHECK(split_pairs("CO2=>=7.5") == Pairs{{"CO2", ">=7.5"}});
  CHECK(split_pairs(R"("a,=b"='c,d',E="say ""x""")") == Pairs{{"a,=b", "c,d"}, {"E", "say \"x\""}});
  CHECK(split_pairs("A='tis,B=5'") == Pairs{{"A", "tis,B=5"}});
  CHECK(split_pairs("A='tis,B=it's") == Pairs{{"A", "'tis"}, {"B", "it's"}});
  CHECK(split_names("A, \"B,C\" ,D=E") == Words{"A", "B,C", "D=E"});
  CHECK_THROWS_WITH(split_pairs("A=a,b"), Mentions("expected NAME=STATE, not 'b'"));
}

TEST_CASE("JSON keeps its order, and survives bytes that are not UTF-8") {
  const Json json = Json::Object{{"z", Json::Array{1, 0.5, true, nullptr}}, {"a\"\n", ratio(54, 200)}};
  CHECK(json.dump() == R"({"z": [1, 0.5, true, null], "a\"\n": "27/100"})");
  CHECK(Json::parse(json.dump()) == json);
  CHECK(Json("caf\xe9").dump() == "\"caf\xef\xbf\xbd\"");
  CHECK_THROWS_AS(Json::parse(std::string(100'000, '[')), InputError);
}

}  // namespace bayesat::testing

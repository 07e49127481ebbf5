#include "bayesat/commands/name_lists.hpp"

#include "bayesat/support/catch.hpp"

TEST_CASE("a comma that clearly belongs to a name needs no quotes") {
  using bayesat::commands::split_pairs;
  using Typed = std::vector<std::pair<std::string, std::string>>;
  CHECK(split_pairs("Age=(0,30],B=(1, Inf], C=[0,5[,D=[a,b)") ==
        Typed{{"Age", "(0,30]"}, {"B", "(1, Inf]"}, {"C", "[0,5["}, {"D", "[a,b)"}});
  CHECK(split_pairs("Pay=$0-$40,000,Home town=Yes, but rarely, B=b,") ==
        Typed{{"Pay", "$0-$40,000"}, {"Home town", "Yes, but rarely"}, {"B", "b"}});
  CHECK(split_pairs("A=[none,B=x], Size (w,h)=big, \"C,D\"=c") ==
        Typed{{"A", "[none"}, {"B", "x]"}, {"Size (w,h)", "big"}, {"C,D", "c"}});
  CHECK(bayesat::commands::split_names("f(a,b),C,D(,E") ==
        std::vector<std::string>{"f(a,b)", "C", "D(", "E"});
}

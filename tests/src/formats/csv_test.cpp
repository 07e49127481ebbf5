#include "bayesat/formats/csv.hpp"

#include "bayesat/formats/cases.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat {
namespace {

/// Each row as its line, and its cells between bars.
std::string rows_of(const std::string& text) {
  std::string shown;
  const Lists<CsvCell> rows = read_csv({"f.csv", text});
  for (const CsvRow row : rows) {
    shown += std::to_string(row.front().line);
    for (const CsvCell& cell : row) shown += "|" + cell.text;
    shown += '/';
  }
  return shown;
}

Cases cases_of(const std::string& text) {
  const Network network{"",
                        {{"Rain", boolean_states()}, {"Zone", share(std::vector<std::string>{"NA", "1"})}}};
  return read_cases({"f.csv", text}, network);
}

}  // namespace

TEST_CASE("CSV is read as spreadsheets save it") {
  CHECK(rows_of("\xEF\xBB\xBF"
                "a, b \r\n\r\n \"c,\"\"\r\nd \" ,\n,") == "1|a|b/3|c,\"\nd |/5||/");
  CHECK(rows_of("Marks, 2018\na;b\n0,5;0,25\n1;2") == "1|Marks, 2018/2|a|b/3|0,5|0,25/4|1|2/");
  CHECK(rows_of("a\tb\r\t5\" x") == "1|a|b/2||5\" x/");
  CHECK(rows_of("sep=;\na,b;c,d") == "2|a,b|c,d/");
  CHECK_THROWS_WITH(rows_of("a\n\"b\nc"), Mentions("f.csv:2: this quote"));
}

TEST_CASE("written cells stay text") {
  const std::vector<std::string> cells{"=1+1", " @a", "-1+x", "-2.5e-3", "a,\"b\"", ""};
  CHECK(written_text([&](Output& output) { write_csv_row(output, cells); }) ==
        "'=1+1,\"' @a\",'-1+x,-2.5e-3,\"a,\"\"b\"\"\",\n");
}

TEST_CASE("cases are read by the header's names") {
  const std::vector<Findings> expected{
      {{Vertex{1}, State{0}}}, {}, {{Vertex{1}, State{1}}, {Vertex{0}, true_state}}};
  const std::string text =
      GENERATE("Zone,Rain\nNA,NA\n,\n1,true\n\n", "Cases;;\n;;\nZone;Rain;\nNA;*;\n?;;\n1;TRUE;",
               ",Zone,Rain\n0,NA,\n1,,\n2,1.0,True\n", "Zone,Rain\nNA,NaN\n#N/A,N/A\n1,true");
  CHECK(cases_of(text).findings == expected);
  CHECK(cases_of("Rain\n\ntrue\n").lines == std::vector<std::size_t>{3});
  CHECK_THAT(cases_of("Rain\ntrue\n\nfalse\n").warnings.at(0), Mentions("f.csv:3: blank lines are skipped"));
  CHECK_THAT(cases_of("Rain,Zone\n,\n").warnings.at(0), Mentions("f.csv:2: a row of empty cells"));
}

TEST_CASE("faulty cases are refused with their line") {
  CHECK_THROWS_WITH(cases_of("Zone,Rian\n1,true"), Mentions("did you mean 'Rain'"));
  CHECK_THROWS_WITH(cases_of("Rian\ntrue"), Mentions("f.csv:1: in the header, unknown variable"));
  CHECK_THROWS_WITH(cases_of("Rain\ntrue\nture"), Mentions("f.csv:3: unknown state 'ture'"));
  CHECK_THROWS_WITH(cases_of("Rain\nsch\xF6n"), Mentions("f.csv:2: 'sch\\xF6n' is not UTF-8"));
  CHECK_THROWS_WITH(cases_of("Rain,Rain\n,"), Mentions("twice"));
  CHECK_THROWS_WITH(cases_of("Rain,Zone\ntrue"), Mentions("f.csv:2: this row has 1"));
  CHECK_THROWS_WITH(cases_of("Rain,Zone\ntrue,1,1"), Mentions("column 3"));
  CHECK_THROWS_WITH(cases_of("Rain\n"), Mentions("no case"));
  CHECK_THROWS_WITH(cases_of(""), Mentions("empty"));
}

}  // namespace bayesat

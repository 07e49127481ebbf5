#include <fmt/core.h>

#include <map>

#include "bayesat/commands/command.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/exercise/sheet.hpp"
#include "bayesat/teaching/export/export.hpp"
#include "bayesat/teaching/export/sheet_json.hpp"
#include "bayesat/teaching/grade/roster.hpp"

namespace bayesat::commands {
namespace {

using teaching::Sheet;

constexpr std::string_view student_mark = "{student}";

Report list_kinds() {
  Rows rows;
  Json::Array list;
  for (const teaching::Kind& kind : teaching::kinds()) {
    rows.emplace_back(kind.name, kind.title);
    list.emplace_back(kind.name);
  }
  return {aligned(rows), Json::Object{{"kinds", std::move(list)}}};
}

teaching::SheetPlan read_plan(Call& call) {
  const Arguments& arguments = call.arguments();
  teaching::SheetPlan plan{.title = arguments.text("title").value_or("Bayesian networks"),
                           .seed = call.seed()};
  if (!is_utf8(plan.title)) arguments.refuse("--title is not UTF-8 text");
  for (const std::string& name : arguments.names("kind")) plan.kinds.push_back(&teaching::kind_named(name));
  if (plan.kinds.empty()) {
    for (const teaching::Kind& kind : teaching::kinds()) plan.kinds.push_back(&kind);
  }
  for (const std::string& level : arguments.names("level")) {
    const std::uint64_t number = parse_count(level).value_or(0);
    if (number < 1 || number > teaching::levels)
      arguments.refuse("--level takes 1, 2 or 3, not {}", in_quotes(level));
    plan.levels.push_back(static_cast<unsigned>(number));
  }
  if (plan.levels.empty()) plan.levels = {2};
  plan.count =
      arguments.whole("count", 1, teaching::most_exercises).value_or(plan.kinds.size() * plan.levels.size());
  if (arguments.has("roster")) {
    plan.students = teaching::read_roster(call.read_option("roster"), call.budget());
  }
  return plan;
}

/// A name as part of a file's: it leads into no other folder, and reads as no option.
std::string file_part(std::string name) {
  for (char& letter : name) {
    if (!is_letter(letter) && !is_digit(letter) && static_cast<unsigned char>(letter) < 0x80) letter = '_';
  }
  return name;
}

/// The one file, or a file for each student. All are settled before any is written.
std::vector<std::string> files_for(Call& call, const std::string& pattern,
                                   const std::vector<std::string>& students) {
  teaching::sheet_writer_for(pattern);
  if (pattern.find(student_mark) == std::string::npos) return {pattern};
  if (students.empty()) call.arguments().refuse("{} in a file's name needs --roster", student_mark);
  std::vector<std::string> files;
  std::map<std::string, std::string> owners;
  for (const std::string& student : students) {
    teaching::replace_all(files.emplace_back(pattern), student_mark, file_part(student));
    const auto [owner, is_new] = owners.emplace(teaching::name_key(files.back()), student);
    if (is_new) continue;
    throw InputError({files.back()}, fmt::format("{} and {} would share this file", in_quotes(owner->second),
                                                 in_quotes(student)));
  }
  for (const std::string& file : files) call.reserve_output(file);
  return files;
}

void write_sheets(const std::vector<std::string>& files, const Sheet& sheet, const Budget& budget) {
  const auto write = [&](const std::string& file, const Sheet& part) {
    write_file(file, [&](Output& output) { teaching::sheet_writer_for(file)(output, part); }, budget);
  };
  if (files.size() == 1) return write(files[0], sheet);
  for (std::size_t i = 0; i < files.size(); ++i)
    write(files[i], {sheet.title, sheet.seed, {sheet.variants[i]}});
}

Report run_exercise(Call& call) {
  const Arguments& arguments = call.arguments();
  if (arguments.has("list")) return list_kinds();
  const teaching::SheetPlan plan = read_plan(call);
  std::vector<std::vector<std::string>> outputs;
  for (const std::string& pattern : arguments.texts("output"))
    outputs.push_back(files_for(call, pattern, plan.students));

  Sheet& sheet = call.keep(teaching::draw_sheet(plan, call.budget()));
  if (arguments.has("exam")) sheet = teaching::exam_copy(std::move(sheet));
  if (sheet.is_exam() && !arguments.has("seed"))
    call.warn("anyone can work out this exam's answers: choose a secret --seed");
  Rows rows{{"Exercises", std::to_string(plan.count)}};
  if (!plan.students.empty()) rows.emplace_back("Students", std::to_string(plan.students.size()));
  for (const std::vector<std::string>& files : outputs) {
    write_sheets(files, sheet, call.budget());
    rows.emplace_back("Wrote",
                      files[0] + (files.size() == 1 ? "" : fmt::format(" and {} more", files.size() - 1)));
  }
  if (call.wants_json()) return {.json = teaching::sheet_json(sheet)};
  return {outputs.empty() ? written_text([&](Output& output) { teaching::write_markdown(output, sheet); })
                          : aligned(rows)};
}

}  // namespace

Command exercise_command() {
  return {
      .name = "exercise",
      .summary = "Write an exercise sheet, with hints and worked solutions",
      .description =
          "Draws exercises that can be worked on paper. A sheet is an HTML page that checks answers, LaTeX, "
          "Markdown, Moodle XML, or the JSON that 'bayesat grade' reads. The same options and seed give the "
          "same "
          "sheet. Without -o, it is printed as Markdown.",
      .options = {{"list", "", "Name the kinds of exercise"},
                  {.name = "kind",
                   .value = "K,...",
                   .help = "The kinds, taken in turn (default: all)",
                   .repeats = true},
                  {"level", "L,...", "1, 2 or 3; of several, one for each round of the kinds (default: 2)"},
                  {"count", "N", "Exercises on a sheet (default: one for each kind and level)"},
                  {"title", "TEXT", "The sheet's heading"},
                  {"roster", "FILE", "Give each student a variant; a name on each line, or a CSV"},
                  {"exam", "", "Leave out answers, hints, solutions and the seed"},
                  {"output", "FILE",
                   ".html, .tex, .md, .xml or .json; may be repeated; {student} makes a file each", 'o', true,
                   true}},
      .examples = {"--kind dsep,blanket --count 4 --seed 7", "--seed 7 -o sheet.html -o sheet.json"},
      .run = run_exercise};
}

}  // namespace bayesat::commands

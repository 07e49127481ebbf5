#include "bayesat/teaching/grade/submissions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/grade/roster.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::size_t most_title_rows = 50;

/// The places of a sheet's exercises, by the ways people head their columns: q3, 3, "Exercise 3: Valves".
class Ids {
 public:
  explicit Ids(const StoredSheet& sheet)
      : count_(sheet[0].exercises.size()), first_(sheet[0].exercises[0].id) {
    for (std::size_t place = 0; place < count_; ++place)
      places_.emplace(key(sheet[0].exercises[place].id), place);
  }

  std::size_t count() const { return count_; }
  const std::string& first() const { return first_; }
  std::optional<std::size_t> place(std::string_view heading) const {
    const auto found = places_.find(key(heading));
    return found == places_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  static std::string key(std::string_view heading) {
    std::string text = heading_key(heading.substr(0, heading.find_first_of(":(/")));
    for (const std::string_view word : {"question", "exercise", "response", "answer", "aufgabe", "ex", "q"}) {
      if (text.starts_with(word)) return text.substr(word.size());
    }
    return heading.find_first_of(".,/%") == std::string_view::npos ? text : "";
  }

  std::size_t count_;
  std::string first_;
  std::map<std::string, std::size_t> places_;
};

/// An answer need not be a JSON string: 0.27, true and ["A", "B"] say what they mean.
std::string answer_text(const Json& value) {
  if (const auto* text = value.if_is<std::string>()) return *text;
  const auto* items = value.if_is<Json::Array>();
  if (items == nullptr) return value.is_null() ? "" : value.dump();
  std::vector<std::string> texts(items->size());
  std::ranges::transform(*items, texts.begin(), answer_text);
  return joined(texts, ", ");
}

class Reader {
 public:
  Reader(const Input& input, const StoredSheet& sheet) : input_(input), ids_(sheet) {}

  Submissions from_json() {
    const Json json = Json::parse(input_.content(), input_.name);
    const auto* members = json.if_is<Json::Object>();
    if (members == nullptr)
      throw InputError({input_.name}, "answers in JSON are an object from id to answer");
    const auto holds_object = [](const auto& member) {
      return member.second.template if_is<Json::Object>() != nullptr;
    };
    result_.of_a_class = !members->empty() && std::ranges::all_of(*members, holds_object);
    if (!result_.of_a_class) add_object("", *members);
    for (const auto& [student, answers] : *members) {
      if (result_.of_a_class) add_object(student, answers.as<Json::Object>());
    }
    return std::move(result_);
  }

  Submissions from_csv(const Lists<CsvCell>& rows) {
    const std::size_t header = find_header(rows);
    const auto long_form = long_columns(rows[header]);
    choose_name_columns(rows[header], long_form);
    if (!long_form) check_columns(rows[header]);
    for (std::size_t i = header + 1; i < rows.size(); ++i) {
      if (std::ranges::equal(rows[i], rows[header], {}, &CsvCell::text, &CsvCell::text)) continue;
      Submission& submission = long_form ? add_answer(rows[i], *long_form) : add_row(rows[i], rows[header]);
      if (!is_empty(rows[i].subspan(std::min(rows[i].size(), rows[header].size())))) {
        submission.problem =
            "the row has more cells than the heading; put an answer that holds a comma in quotes";
      }
    }
    if (result_.list.empty()) throw InputError({input_.name}, "no answers follow the heading");
    return std::move(result_);
  }

 private:
  struct LongColumns {
    std::size_t id, answer;
  };

  void warn(std::size_t line, const std::string& text) {
    result_.warnings.push_back(located({input_.name, line}, text));
  }

  Submission& add(std::string student, std::size_t line) {
    return result_.list.emplace_back(
        Submission{std::move(student), line, std::vector<std::string>(ids_.count())});
  }

  void put(Submission& submission, const std::string& id, std::string answer, std::size_t line) {
    const auto place = ids_.place(id);
    if (!place) return warn(line, "the sheet has no exercise " + in_quotes(id));
    if (!submission.answers[*place].empty())
      warn(line, "a second answer to " + in_quotes(id) + " replaces the first");
    submission.answers[*place] = std::move(answer);
  }

  void add_object(const std::string& student, const Json::Object& answers) {
    Submission& submission = add(student, 0);
    for (const auto& [id, answer] : answers) put(submission, id, answer_text(answer), 0);
  }

  static std::optional<LongColumns> long_columns(CsvRow row) {
    std::optional<std::size_t> id, answer;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string key = heading_key(row[column].text);
      if (key == "exercise" || key == "question" || (key == "id" && !id)) id = column;
      if (key == "answer" || key == "response") answer = column;
    }
    return id && answer ? std::optional(LongColumns{*id, *answer}) : std::nullopt;
  }

  /// The first row that names the most exercises. A bare number counts for less, as it may be an answer.
  std::size_t find_header(const Lists<CsvCell>& rows) const {
    std::size_t best = 0, best_weight = 0;
    for (std::size_t i = 0; i < rows.size() && i <= most_title_rows; ++i) {
      if (long_columns(rows[i])) return i;
      std::set<std::size_t> named;
      std::size_t weight = 0;
      for (const CsvCell& cell : rows[i]) {
        const auto place = ids_.place(cell.text);
        if (place && named.insert(*place).second) weight += is_digit(cell.text[0]) ? 2 : 3;
      }
      if (weight > 0 && !name_columns(rows[i]).empty()) return i;
      if (weight <= best_weight) continue;
      best = i;
      best_weight = weight;
    }
    if (best_weight > 0) return best;
    throw InputError({input_.name},
                     fmt::format("no row names the exercises; head the columns 'student', {} and so on",
                                 in_quotes(ids_.first())));
  }

  /// Without a known heading, the names are in the first column that holds nothing else.
  void choose_name_columns(CsvRow header, const std::optional<LongColumns>& long_form) {
    const auto is_taken = [&](std::size_t column) {
      return long_form ? column == long_form->id || column == long_form->answer
                       : ids_.place(header[column].text).has_value();
    };
    name_columns_ = name_columns(header);
    std::erase_if(name_columns_, is_taken);
    for (std::size_t column = 0; column < header.size() && name_columns_.empty(); ++column) {
      if (!is_taken(column)) name_columns_ = {column};
    }
  }

  void check_columns(CsvRow header) {
    std::set<std::size_t> places;
    for (const CsvCell& cell : header) {
      const auto place = ids_.place(cell.text);
      if (!place || places.insert(*place).second) continue;
      throw InputError({input_.name, cell.line},
                       in_quotes(cell.text) + " is a second column for its exercise");
    }
    if (places.size() == ids_.count()) return;
    warn(header[0].line,
         fmt::format("only {} of the {} exercises have a column", places.size(), ids_.count()));
  }

  Submission& add_row(CsvRow row, CsvRow header) {
    Submission& submission = add(name_in(row, name_columns_), row[0].line);
    for (std::size_t column = 0; column < std::min(row.size(), header.size()); ++column) {
      if (const auto place = ids_.place(header[column].text)) submission.answers[*place] = row[column].text;
    }
    return submission;
  }

  Submission& add_answer(CsvRow row, LongColumns columns) {
    const std::string student = name_in(row, name_columns_);
    const auto [entry, is_new] = by_name_.emplace(name_key(student), result_.list.size());
    if (is_new) add(student, row[0].line);
    Submission& submission = result_.list[entry->second];
    put(submission, name_in(row, {columns.id}), name_in(row, {columns.answer}), row[0].line);
    return submission;
  }

  const Input& input_;
  Ids ids_;
  std::vector<std::size_t> name_columns_;
  std::map<std::string, std::size_t> by_name_;
  Submissions result_;
};

}  // namespace

Submissions read_submissions(const Input& input, const StoredSheet& sheet, const Budget& budget) {
  const bool is_json = trimmed(input.content()).starts_with('{') || input.name.ends_with(".json");
  Reader reader(input, sheet);
  return is_json ? reader.from_json() : reader.from_csv(read_spreadsheet(input, budget));
}

}  // namespace bayesat::teaching

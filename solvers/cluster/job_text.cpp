// A job as words between blanks. A list is its length and then its items. One description of each type, in
// fields(), serves both directions, so the reader cannot drift from the writer.
//
// The formats of users' files will not do: none holds a wide gate as it is, and their writers are free to
// change their layout, which would orphan a checkpoint.
#include <fmt/core.h>

#include <charconv>
#include <sstream>
#include <tuple>
#include <utility>

#include "bayesat/cluster/cubes.hpp"

namespace bayesat::cluster {
namespace {

constexpr std::string_view job_header = "bayesat-job 1 ";
constexpr std::uint64_t most_job_states = 1'000'000;  // As in a network's file.

template <class Value>
concept Word = std::is_integral_v<Value> || std::is_enum_v<Value>;

template <class Value>
auto fields(Value& value) {
  using Type = std::remove_const_t<Value>;
  if constexpr (std::same_as<Type, Formula>) return std::tie(value.variables, value.clauses);
  if constexpr (std::same_as<Type, CountingProblem>)
    return std::tie(value.formula, value.weights, value.shown);
  if constexpr (std::same_as<Type, Table>) return std::tie(value.states, value.weights);
  if constexpr (std::same_as<Type, Gate>) return std::tie(value.kind, value.inputs);
  if constexpr (std::same_as<Type, Function>) return std::tie(value.results);
  if constexpr (std::same_as<Type, NoisyMax>) return std::tie(value.causes, value.leak);
  if constexpr (std::same_as<Type, Node>) return std::tie(value.states, value.parents, value.rule);
  if constexpr (std::same_as<Type, Network>) return std::tie(value.nodes);
  if constexpr (std::same_as<Type, Finding>) return std::tie(value.vertex, value.state);
  if constexpr (std::same_as<Type, Likelihood>) return std::tie(value.vertex, value.weights);
  if constexpr (std::same_as<Type, Evidence>) return std::tie(value.findings, value.likelihoods);
  if constexpr (std::same_as<Type, InferenceJob>) return std::tie(value.network, value.query, value.evidence);
}

struct JobWriter {
  std::string text{job_header};

  template <class Value>
  void put(const Value& value) {
    if constexpr (Word<Value>) {
      text.append(std::to_string(static_cast<std::uint64_t>(value))).append(" ");
    } else if constexpr (requires { value[std::size_t{0}]; }) {
      put(value.size());
      for (std::size_t i = 0; i < value.size(); ++i) put(value[i]);
    } else {
      std::apply([&](const auto&... field) { (put(field), ...); }, fields(value));
    }
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class... Kinds>
  void put(const std::variant<Kinds...>& value) {
    put(value.index());
    std::visit([&](const auto& held) { put(held); }, value);
  }
  void put(const Integer& number) { text.append(number.get_str()).append(" "); }
  void put(const Rational& number) { text.append(number.get_str()).append(" "); }
  void put(Literal literal) { put(literal.code()); }
  void put(const SharedStates& states) { put(states->size()); }
  void put(const SharedRule& rule) { put(*rule); }
};

/// Only in lowest terms, as we write it: GMP's arithmetic is undefined on any other fraction.
std::optional<Rational> canonical_rational(std::string_view text) {
  Rational number;
  if (number.set_str(std::string(text), 10) != 0 || number.get_den() == 0) return std::nullopt;
  number.canonicalize();
  return number.get_str() == text ? std::optional(std::move(number)) : std::nullopt;
}

struct JobReader {
  std::string_view rest;

  [[noreturn]] static void refuse() { throw InputError("the job is damaged, or from another version"); }

  std::string_view word() {
    const std::size_t end = rest.find(' ');
    if (end == std::string_view::npos) refuse();
    return std::exchange(rest, rest.substr(end + 1)).substr(0, end);
  }
  std::uint64_t whole() {
    const std::string_view digits = word();
    std::uint64_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) refuse();
    return number;
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (Word<Value>) {
      value = static_cast<Value>(whole());
    } else {
      std::apply([&](auto&... field) { (get(field), ...); }, fields(value));
    }
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    items.clear();
    for (std::uint64_t left = whole(); left > 0; --left) get(items.emplace_back());
  }
  template <class Value>
  void get(std::optional<Value>& value) {
    if (whole() != 0) get(value.emplace());
  }
  template <class... Kinds>
  void get(std::variant<Kinds...>& value) {
    const std::uint64_t wanted = whole();
    if (wanted >= sizeof...(Kinds)) refuse();
    std::uint64_t kind = 0;
    ((kind++ == wanted ? get(value.template emplace<Kinds>()) : void()), ...);
  }
  void get(Lists<Literal>& clauses) {
    std::vector<Literal> clause;
    for (std::uint64_t left = whole(); left > 0; --left) {
      get(clause);
      clauses.add(clause);
    }
  }
  void get(Naturals& weights) {
    Integer weight;
    for (std::uint64_t left = whole(); left > 0; --left) {
      if (weight.set_str(std::string(word()), 10) != 0 || weight < 0) refuse();
      weights.push_back(weight);
    }
  }
  void get(Rational& number) {
    std::optional<Rational> read = canonical_rational(word());
    if (!read) refuse();
    number = std::move(*read);
  }
  void get(Literal& literal) { literal = Literal::from_code(static_cast<std::uint32_t>(whole())); }
  void get(SharedStates& states) {
    const std::uint64_t count = whole();
    if (count == 0 || count > most_job_states) refuse();
    states = count == 2 ? boolean_states() : share(std::vector<std::string>(count));
  }
  void get(SharedRule& shared) {
    Rule rule;
    get(rule);
    shared = share(std::move(rule));
  }
};

}  // namespace

std::string job_text(const Job& job) {
  JobWriter writer;
  writer.put(job);
  return std::move(writer.text);
}

Job job_from_text(std::string_view text) {
  if (!text.starts_with(job_header)) JobReader::refuse();
  JobReader reader{text.substr(job_header.size())};
  Job job;
  reader.get(job);
  if (!reader.rest.empty()) JobReader::refuse();
  return job;
}

std::string cube_text(const Cube& cube) {
  std::string text;
  for (const auto [variable, value] : cube)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", variable, value);
  return text;
}

Cube cube_from_text(std::string_view text) {
  Cube cube;
  std::istringstream words{std::string(text)};
  Decision decision;
  for (char sign = 0; words >> decision.variable >> sign >> decision.value;) cube.push_back(decision);
  if (cube_text(cube) != text) throw InputError("a piece is damaged");
  return cube;
}

std::string sums_text(const Sums& sums) {
  return sums.value.get_str() + ' ' + sums.support.get_str();
}

Sums sums_from_text(std::string_view text) {
  const std::size_t blank = text.find(' ');
  const auto value = canonical_rational(text.substr(0, blank));
  const auto support = blank == text.npos ? std::nullopt : canonical_rational(text.substr(blank + 1));
  if (!value || !support) throw InputError("a piece's sums are damaged");
  return {*value, *support};
}

}  // namespace bayesat::cluster

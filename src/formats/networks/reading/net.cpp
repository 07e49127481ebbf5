// Hugin NET: blocks of `attribute = value;`, of which only `states` and `data` bear on the distribution.
#include <algorithm>

#include "bayesat/formats/networks/reading/readers.hpp"
#include "bayesat/formats/networks/reading/scanner.hpp"

namespace bayesat::reading {
namespace {

constexpr Syntax net_syntax(",", "|;(){}=", "%");

class NetReader {
 public:
  NetReader(const Input& input, const Budget& budget)
      : input_(input), builder_(input, budget, FarRows::divide), scanner_(input, net_syntax, builder_) {}

  NetworkFile read() {
    while (!scanner_.at_end()) read_block();
    for (const char* const place : postponed_) {
      scanner_.move_to(place);
      read_family();
      builder_.open(place, words_);
      read_data(place);
    }
    return builder_.finish();
  }

 private:
  void read_block() {
    const char* const place = scanner_.place();
    if (scanner_.take_keyword("potential")) return read_or_postpone_potential();
    if (scanner_.take_keyword("net")) return read_net_block();
    scanner_.take_keyword("discrete");
    if (scanner_.take_keyword("node")) return read_node(place);
    for (const std::string kind :
         {"continuous", "decision", "utility", "function", "class", "instance", "temporal"}) {
      if (!scanner_.take_keyword(kind)) continue;
      scanner_.take_keyword("node");
      input_.refuse(place, kind + " " + in_quotes(scanner_.word("a name")) +
                               " is not supported: only a plain network of discrete chance nodes is");
    }
    scanner_.refuse_token("'net', 'node' or 'potential'");
  }

  /// Reads a block in braces, in which `read_value` takes the value of one attribute. Says whether it did.
  template <class ReadValue>
  bool read_attributes(std::string_view wanted, ReadValue read_value) {
    bool found = false;
    scanner_.expect('{');
    while (!scanner_.take('}')) {
      const char* const place = scanner_.place();
      const std::string_view attribute = scanner_.word("an attribute or '}'");
      scanner_.expect('=');
      if (attribute != wanted) {
        scanner_.skip_statement(true);
        continue;
      }
      if (found) input_.refuse(place, in_quotes(wanted) + " is given twice");
      found = true;
      read_value(place);
    }
    return found;
  }

  /// Older releases of Hugin write Latin-1, and the format has no place to say so.
  std::string_view decoded(std::string_view name) {
    return is_utf8(name) ? name : decoded_.emplace_back(utf8_from_latin1(name));
  }

  void read_net_block() {
    read_attributes("name", [&](const char*) {
      if (scanner_.peek() != ';') builder_.name_network(decoded(scanner_.word("the network's name")));
      scanner_.skip_statement(true);
    });
  }

  void read_list(std::string_view attribute, std::vector<std::string_view>& items) {
    items.clear();
    read_attributes(attribute, [&](const char*) {
      scanner_.expect('(');
      scanner_.words_until(')', items, "a state or ')'");
      scanner_.expect(';');
    });
  }

  /// States that are numbers or intervals need no labels. `state_values` holds the numbers, or the ends.
  void name_states(const char* block, std::string_view node) {
    std::vector<std::string_view> values;
    scanner_.move_to(block);
    read_list("state_values", values);
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (values.size() == words_.size()) {
        words_[i] = values[i];
      } else if (values.size() == words_.size() + 1) {
        words_[i] = decoded_.emplace_back(std::string(values[i]).append("..").append(values[i + 1]));
      } else {
        words_[i] = decoded_.emplace_back("state" + std::to_string(i));
      }
    }
    builder_.warn(block, "the states of " + in_quotes(node) + " have no labels; the first is called " +
                             in_quotes(words_[0]));
  }

  void read_node(const char* place) {
    const std::string_view name = decoded(scanner_.word("the node's name"));
    const char* const block = scanner_.place();
    read_list("states", words_);
    if (!words_.empty() && std::ranges::all_of(words_, &std::string_view::empty)) name_states(block, name);
    for (std::string_view& state : words_) state = decoded(state);
    builder_.declare(place, name, builder_.states(place, name, words_));
  }

  void read_family() {
    scanner_.expect('(');
    words_.assign(1, scanner_.word("a node's name"));
    if (!scanner_.take('|') && scanner_.peek() != ')') scanner_.refuse_token("'|' or ')'");
    scanner_.words_until(')', words_, "a parent or ')'");
    for (std::string_view& name : words_) name = decoded(name);
  }

  void read_or_postpone_potential() {
    const char* const place = scanner_.place();
    read_family();
    if (builder_.try_open(place, words_)) return read_data(place);
    postponed_.push_back(place);
    read_attributes("data", [&](const char*) { scanner_.skip_statement(true); });
  }

  void read_data(const char* potential) {
    const bool found = read_attributes("data", [&](const char* place) {
      const std::string_view text = scanner_.text_before(';');
      const char* const end = text.data() + text.size();
      if (builder_.reuse(text)) {
        scanner_.move_to(end);
      } else {
        read_nested_numbers();
        builder_.define_flat(place, Order::child_fastest);
        if (scanner_.place() == end) builder_.remember();
      }
      scanner_.expect(';');
    });
    if (!found)
      builder_.refuse(potential, "there is no 'data'; expressions in 'model_data' are not supported");
  }

  /// Nesting is only grouping.
  void read_nested_numbers() {
    std::size_t depth = 0;
    for (scanner_.numbers(); depth > 0 || scanner_.peek() == '('; scanner_.numbers()) {
      if (scanner_.take('(')) {
        ++depth;
      } else {
        scanner_.expect(')');
        --depth;
      }
    }
  }

  const Input& input_;
  Builder builder_;
  Scanner scanner_;
  std::vector<const char*> postponed_;
  std::vector<std::string_view> words_;
  std::deque<std::string> decoded_;
};

}  // namespace

NetworkFile read_net(const Input& input, const Budget& budget) {
  return NetReader(input, budget).read();
}

}  // namespace bayesat::reading

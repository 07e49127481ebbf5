// Hugin NET: blocks of `attribute = value;`, of which only `states` and `data` bear on the distribution.
#include <fmt/core.h>

#include <algorithm>

#include "bayesat/formats/networks/reading/families.hpp"

namespace bayesat::reading {
namespace {

constexpr Syntax net_syntax(",", "|;(){}=", "%");

class NetReader {
 public:
  NetReader(const Input& input, const Budget& budget)
      : input_(input), builder_(input, budget), scanner_(input, net_syntax, builder_) {}

  NetworkFile read() {
    if (scanner_.take_keyword("class")) {
      read_class();
    } else {
      while (!scanner_.at_end()) read_block();
    }
    families_.read_postponed();
    return builder_.finish();
  }

 private:
  /// A class without inputs or instances is a plain network, whose attributes stand among its nodes.
  void read_class() {
    const std::string_view name = scanner_.word("the class's name");
    builder_.name_network(name);
    scanner_.expect('{');
    while (!scanner_.take('}')) {
      const char* const place = scanner_.place();
      const std::string_view attribute = scanner_.word("a node, a potential or '}'");
      if (!scanner_.take('=')) {
        scanner_.move_to(place);
        read_block();
        continue;
      }
      if (attribute == "inputs" && scanner_.take('(') && scanner_.peek() != ')')
        input_.refuse(place, "class " + in_quotes(name) + " has inputs, so it is only a part of a network");
      scanner_.take_statement(true);
    }
    if (scanner_.at_end()) return;
    input_.refuse(scanner_.place(), "the file goes on after class " + in_quotes(name) +
                                        "; only one class, without instances of others, is supported");
  }

  void read_block() {
    const char* const place = scanner_.place();
    if (scanner_.take_keyword("potential")) return families_.read_or_postpone();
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
        scanner_.take_statement(true);
        continue;
      }
      if (found) input_.refuse(place, in_quotes(wanted) + " is given twice");
      found = true;
      read_value(place);
    }
    return found;
  }

  void read_net_block() {
    read_attributes("name", [&](const char*) {
      builder_.name_network(scanner_.try_word().value_or(""));
      scanner_.take_statement(true);
    });
  }

  /// pyAgrum quotes no state, not even `<=5` or the intervals `[0;1[` and `[2;3)`.
  std::string_view read_item() {
    const char first = scanner_.peek();
    if (first == '"' || std::string_view(";{}\0", 4).find(first) != std::string_view::npos)
      return scanner_.word("a state or ')'");
    const bool is_interval = first == '(' || first == '[' || first == ']';
    std::string_view item = scanner_.phrase(is_interval ? " \t)" : " \t,)");
    // A parenthesis closes the interval, unless it closes the list.
    if (is_interval && scanner_.rest().starts_with(')') && scanner_.take(')')) {
      if (scanner_.peek() != ';') item = {item.data(), item.size() + 1};
      scanner_.take_phrase(item);
    }
    return item;
  }

  void read_list(std::string_view attribute, std::vector<std::string_view>& items) {
    items.clear();
    read_attributes(attribute, [&](const char*) {
      scanner_.expect('(');
      while (!scanner_.take(')')) items.push_back(read_item());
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
        words_[i] = made_names_.emplace_back(std::string(values[i]).append("..").append(values[i + 1]));
      } else {
        words_[i] = made_names_.emplace_back("state" + std::to_string(i));
      }
    }
    builder_.warn(block, "the states of " + in_quotes(node) + " have no labels; the first is called " +
                             in_quotes(words_[0]));
  }

  void read_node(const char* place) {
    const std::string_view name = families_.read_name();
    const char* const block = scanner_.place();
    read_list("states", words_);
    if (!words_.empty() && std::ranges::all_of(words_, &std::string_view::empty)) name_states(block, name);
    builder_.declare(place, name, builder_.states(place, name, words_));
  }

  void read_data(const char* potential) {
    const bool found = read_attributes("data", [&](const char* place) {
      const std::string_view text = scanner_.text_before(';');
      const char* const end = text.data() + text.size();
      if (builder_.reuse(text)) {
        scanner_.move_to(end);
      } else {
        const std::optional<std::size_t> stray_group = read_nested_numbers();
        builder_.define_flat(place, Order::child_fastest, Counts::allowed);
        if (stray_group) {
          builder_.refuse(place,
                          fmt::format("parentheses group {} entries, which are neither a row nor all rows "
                                      "of the last parents; the table may be in another order",
                                      *stray_group));
        }
        if (scanner_.place() == end) builder_.remember();
      }
      scanner_.expect(';');
    });
    if (!found)
      builder_.refuse(potential, "there is no 'data'; expressions in 'model_data' are not supported");
  }

  /// The parentheses change no meaning, but they betray a table in another order. Returns the size of a group
  /// that does not fit the family.
  std::optional<std::size_t> read_nested_numbers() {
    const Node& child = builder_.child();
    std::vector<std::size_t> fitting{1, child.state_count()}, starts;
    for (auto parent = child.parents.rbegin(); parent != child.parents.rend(); ++parent) {
      const std::size_t states = builder_.network()[*parent].state_count();
      if (states > 1 && fitting.back() <= max_table_entries) fitting.push_back(fitting.back() * states);
    }
    std::optional<std::size_t> stray_group;
    for (scanner_.numbers(); !starts.empty() || scanner_.peek() == '('; scanner_.numbers()) {
      if (scanner_.take('(')) {
        starts.push_back(builder_.entries().size());
        continue;
      }
      scanner_.expect(')');
      const std::size_t size = builder_.entries().size() - starts.back();
      starts.pop_back();
      if (!stray_group && std::ranges::find(fitting, size) == fitting.end()) stray_group = size;
    }
    return stray_group;
  }

  const Input& input_;
  Builder builder_;
  Scanner scanner_;
  Families families_{scanner_, builder_, Families::Style::net,
                     [this](const char* place) { read_data(place); }};
  std::vector<std::string_view> words_;
  std::deque<std::string> made_names_;
};

}  // namespace

NetworkFile read_net(const Input& input, const Budget& budget) {
  return NetReader(input, budget).read();
}

}  // namespace bayesat::reading

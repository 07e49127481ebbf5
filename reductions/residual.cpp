#include "bayesat/reductions/residual.hpp"

#include <algorithm>

#include "bayesat/program/deep.hpp"

namespace bayesat::reductions {
namespace {

using namespace program;
using Kind = Term::Kind;

class Printer {
 public:
  Printer(Graph& graph, const Residual& residual) : graph_(graph), residual_(residual) {}

  Program run() {
    program_.file = graph_.program().file;
    program_.body = program_.add(Kind::block);
    for (const Site* site : residual_.effects) {
      if (site != nullptr) effect(*site, *program_.body);
    }
    Term* result = value(graph_.result());
    program_.body->parts.push_back(program_.add(Kind::give, {result}));
    inline_single_uses(*program_.body);
    check(program_);
    return std::move(program_);
  }

 private:
  std::string fresh(const std::string& wish) {
    const std::string stem = wish.empty() ? "v" : wish;
    std::string name = stem;
    while (!taken_.try_emplace(name, 1).second) name = stem + "_" + std::to_string(++taken_[stem]);
    return name;
  }
  Term* use(const std::string& name) {
    ++uses_[name];
    return program_.variable(name);
  }
  Term* input(const Site& site, std::size_t position) { return value(graph_.input(site, position)); }

  Term* value(const Site& site) {
    if (stack_is_low()) return on_new_stack([&] { return value(site); });
    if (site.kind == Site::Kind::whole || site.kind == Site::Kind::weights) return input(site, 0);
    if (site.kind == Site::Kind::constant && !site.value.has_items()) {
      return site.value.is_number() ? program_.number(site.value.exact())
                                    : program_.boolean(site.value.truth());
    }
    if (const auto found = names_.find(&site); found != names_.end()) return use(found->second);
    const bool is_draw = site.kind == Site::Kind::draw;
    Term* definition = is_draw ? distribution(site) : expression(site);
    const std::string& name = names_[&site] = fresh(is_draw ? site.term->name : "");
    Term* pattern = program_.variable(name);
    if (site.kind == Site::Kind::part) {
      Term* tuple = program_.add(Kind::tuple);
      for (std::int64_t i = 0; i < std::ssize(site.term->parts); ++i) {
        tuple->parts.push_back(i == site.value.word ? pattern : program_.variable(fresh("unused")));
      }
      pattern = tuple;
    }
    program_.body->parts.push_back(program_.add(is_draw ? Kind::bind : Kind::let, {pattern, definition}));
    return use(name);
  }

  Term* expression(const Site& site) {
    if (site.kind == Site::Kind::constant) {
      Term* items = program_.add(site.value.kind == Value::Kind::tuple ? Kind::tuple : Kind::array);
      for (std::uint32_t i = 0; i < site.value.size; ++i)
        items->parts.push_back(value(graph_.item(site.value, i)));
      return items;
    }
    Term* first = input(site, 0);
    if (site.kind == Site::Kind::choose)
      return program_.add(Kind::branch, {first, input(site, 1), input(site, 2)});
    if (site.kind == Site::Kind::index) return program_.add(Kind::index, {first, input(site, 1)});
    if (site.kind == Site::Kind::equal) return program_.operation(Operator::equal, {first, input(site, 1)});
    if (site.op == Operator::truth) return program_.add(Kind::both, {program_.boolean(true), first});
    if (site.kind == Site::Kind::part || site.op > Operator::truth) return first;
    return site.arity == 1 ? program_.operation(site.op, {first})
                           : program_.operation(site.op, {first, input(site, 1)});
  }

  Term* affine(const Affine& form) {
    Term* sum = nullptr;
    const auto append = [&](Term* term, bool is_negative) {
      if (sum != nullptr)
        term = program_.operation(is_negative ? Operator::subtract : Operator::add, {sum, term});
      sum = sum == nullptr && is_negative ? program_.operation(Operator::negate, {term}) : term;
    };
    for (const auto& [site, factor] : form.terms) {
      const Rational size = abs(factor);
      append(size == 1 ? value(*site)
                       : program_.operation(Operator::multiply, {program_.number(size), value(*site)}),
             factor < 0);
    }
    if (sum == nullptr) return program_.number(form.constant);
    if (form.constant != 0) append(program_.number(abs(form.constant)), form.constant < 0);
    return sum;
  }

  Term* distribution(const Site& site) {
    if (const auto found = residual_.laws.find(&site); found != residual_.laws.end()) {
      const Law& law = found->second;
      const Rational root = ratio(::sqrt(law.second.get_num()), ::sqrt(law.second.get_den()));
      Term* second = law.family != Family::normal ? program_.number(law.second)
                     : root * root == law.second
                         ? program_.number(root)
                         : program_.operation(Operator::sqrt, {program_.number(law.second)});
      return program_.draw(law.family, {affine(law.first), second});
    }
    std::vector<Term*> parameters;
    parameters.reserve(site.term->parts.size());
    for (std::size_t i = 0; i < site.term->parts.size(); ++i) parameters.push_back(input(site, i));
    return program_.draw(site.term->family, parameters);
  }

  void effect(const Site& site, Term& block) {
    if (stack_is_low()) return on_new_stack([&] { effect(site, block); });
    if (site.kind == Site::Kind::sequence) {
      for (std::size_t i = 0; i < site.arity; ++i) effect(graph_.input(site, i), block);
    } else if (site.kind == Site::Kind::choose) {
      Term* branch =
          program_.add(Kind::branch, {input(site, 0), program_.add(Kind::block), program_.add(Kind::block)});
      for (const std::size_t arm : {1U, 2U}) {
        effect(graph_.input(site, arm), *branch->parts[arm]);
        auto& lines = branch->parts[arm]->parts;
        if (lines.empty()) lines.push_back(program_.add(Kind::condition, {program_.boolean(true)}));
      }
      block.parts.push_back(branch);
    } else if (site.kind == Site::Kind::test) {
      Term* test = input(site, 0);
      // A plain test must not turn into a clamp, which `true and` prevents.
      const Site& tested = graph_.input(site, 0);
      if (tested.kind == Site::Kind::equal) test = program_.add(Kind::both, {program_.boolean(true), test});
      block.parts.push_back(program_.add(Kind::condition, {test}));
    } else if (site.kind == Site::Kind::score) {
      Term* target = input(site, site.arity - 1);
      Term* draw = distribution(site);
      const std::string name = fresh(site.term->name);
      block.parts.push_back(program_.add(Kind::bind, {program_.variable(name), draw}));
      block.parts.push_back(
          program_.add(Kind::condition, {program_.operation(Operator::equal, {use(name), target})}));
    }
  }

  /// Every value got a line of its own. Those used once move to where they are used, up to a readable depth.
  void inline_single_uses(Term& body) {
    std::map<std::string, std::pair<Term*, std::size_t>> waiting;
    const std::function<std::size_t(Term*&)> fill = [&](Term*& term) -> std::size_t {
      if (stack_is_low()) return on_new_stack([&] { return fill(term); });
      if (term->kind == Kind::name && waiting.contains(term->name)) {
        const auto [value, depth] = waiting[term->name];
        term = value;
        return depth;
      }
      std::size_t depth = 0;
      for (Term*& part : term->parts) depth = std::max(depth, fill(part));
      return depth + 1;
    };
    std::vector<Term*> kept;
    for (Term* line : body.parts) {
      const std::size_t depth = fill(line);
      if (line->kind == Kind::let && uses_[(*line)[0].name] == 1 && depth < 12) {
        waiting[(*line)[0].name] = {line->parts[1], depth - 1};
      } else {
        kept.push_back(line);
      }
    }
    body.parts = std::move(kept);
  }

  Graph& graph_;
  const Residual& residual_;
  Program program_;
  std::unordered_map<const Site*, std::string> names_;
  std::map<std::string, std::size_t> taken_, uses_;
};

}  // namespace

void Affine::add(const Affine& other, const Rational& factor) {
  constant += factor * other.constant;
  for (const auto& [site, coefficient] : other.terms) {
    if ((terms[site] += factor * coefficient) == 0) terms.erase(site);
  }
}

Program print_residual(Graph& graph, const Residual& residual) {
  return Printer(graph, residual).run();
}

}  // namespace bayesat::reductions

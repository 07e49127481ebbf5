#include "bayesat/reductions/program/merge_calls.hpp"

#include <algorithm>

#include "bayesat/program/deep.hpp"

namespace bayesat::reductions {
namespace {

using program::Program;
using program::Term;

bool same_text(const Term& a, const Term& b) {
  if (program::stack_is_low()) return program::on_new_stack([&] { return same_text(a, b); });
  return a.kind == b.kind && a.name == b.name && a.number == b.number && a.truth == b.truth && a.op == b.op &&
         std::ranges::equal(a.parts, b.parts, [](const Term* x, const Term* y) { return same_text(*x, *y); });
}

class CallMerger {
 public:
  explicit CallMerger(Program& program) : program_(program) {}

  bool merged = false;

  void visit(Term*& term, const std::string& def) {
    if (program::stack_is_low()) return program::on_new_stack([&] { visit(term, def); });
    if (is_call_tree(*term, def)) {
      if (term->kind == Term::Kind::branch) term = merge(*term);
      return;
    }
    for (Term*& part : term->parts) visit(part, def);
  }

 private:
  static const Term& unbraced(const Term& story) {
    const Term* inner = &story;
    while (inner->kind == Term::Kind::block && inner->parts.size() == 1) inner = inner->parts[0];
    return *inner;
  }

  /// Branches, with a call of `def` at each end.
  static bool is_call_tree(const Term& term, const std::string& def, int levels = 16) {
    if (term.kind == Term::Kind::call) return term.name == def;
    return term.kind == Term::Kind::branch && levels > 0 &&
           is_call_tree(unbraced(term[1]), def, levels - 1) &&
           is_call_tree(unbraced(term[2]), def, levels - 1);
  }

  Term* branch(const Term& like, Term* then, Term* otherwise) {
    Term* term = program_.add(Term::Kind::branch, {program_.copy(like[0]), then, otherwise});
    std::tie(term->line, term->column) = std::pair(like.line, like.column);
    return term;
  }

  /// The tree with `leaf(call)` for each call. With `prune`, a test that decides nothing is left out.
  template <class Leaf>
  Term* expression(const Term& tree, bool prune, Leaf leaf) {
    if (tree.kind == Term::Kind::call) return leaf(tree);
    Term* then = expression(unbraced(tree[1]), prune, leaf);
    Term* otherwise = expression(unbraced(tree[2]), prune, leaf);
    return prune && same_text(*then, *otherwise) ? then : branch(tree, then, otherwise);
  }

  Term* merge(const Term& tree) {
    merged = true;
    const Term* first = &tree;
    while (first->kind == Term::Kind::branch) first = &unbraced((*first)[1]);
    Term* call = program_.copy(*first);
    for (std::size_t i = 0; i < call->parts.size(); ++i) {
      call->parts[i] = expression(tree, true, [&](const Term& one) { return program_.copy(one[i]); });
    }
    // The tests are still demanded, whether or not an argument is.
    Term* term = branch(tree, call, program_.add(Term::Kind::give, {program_.add(Term::Kind::tuple)}));
    term->parts[0] = expression(tree, false, [&](const Term&) { return program_.boolean(true); });
    return term;
  }

  Program& program_;
};

}  // namespace

std::optional<Program> merge_calls(const Program& program) {
  if (program::stack_is_low()) return program::on_new_stack([&] { return merge_calls(program); });
  const auto merges = [](Program& into, Term*& line) {
    CallMerger merger(into);
    if (line->kind == Term::Kind::definition) merger.visit(line->parts[0], line->name);
    return merger.merged;
  };
  // A trial on the defs alone spares most programs a copy of their data.
  Program made;
  if (std::ranges::none_of(program.body->parts, [&](const Term* line) {
        Term* copy = line->kind == Term::Kind::definition ? made.copy(*line) : nullptr;
        return copy != nullptr && merges(made, copy);
      })) {
    return std::nullopt;
  }
  made.file = program.file;
  made.body = made.copy(*program.body);
  for (Term*& line : made.body->parts) merges(made, line);
  check(made);
  return made;
}

}  // namespace bayesat::reductions

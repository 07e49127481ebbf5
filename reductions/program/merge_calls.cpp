// A def that calls itself in both arms of a branch unfolds into 2^n calls. Written as one call with a branch
// in each argument, it unfolds into n:
//
//     if up then walk (x + 1) else walk (x - 1)      walk (if up then x + 1 else x - 1)
#include <algorithm>
#include <array>
#include <map>

#include "bayesat/program/deep.hpp"
#include "bayesat/reductions/program/compiler.hpp"
#include "bayesat/reductions/rewrite/lines.hpp"

namespace bayesat::reductions {
namespace {

bool same_text(const Term& a, const Term& b) {
  if (program::stack_is_low()) return program::on_new_stack([&] { return same_text(a, b); });
  return a.kind == b.kind && a.name == b.name && a.number == b.number && a.truth == b.truth && a.op == b.op &&
         std::ranges::equal(a.parts, b.parts, [](const Term* x, const Term* y) { return same_text(*x, *y); });
}

class CallMerger {
 public:
  CallMerger(Program& program, const Term& definition) : program_(program), definition_(definition) {}

  std::size_t merges = 0;

  void visit(Term*& term) {
    if (program::stack_is_low()) return program::on_new_stack([&] { visit(term); });
    if (is_call_tree(*term)) {
      if (term->kind == Term::Kind::branch) term = merge(*term);
      return;
    }
    for (Term*& part : term->parts) visit(part);
    if (term->kind == Term::Kind::branch && !definition_.observes) hoist(term);
  }

 private:
  /// The first call on an arm's own lines whose arguments mean the same outside it.
  Term** movable_call(Term*& arm) const {
    std::set<std::string> local;
    for (Term*& line : arm->kind == Term::Kind::block ? std::span(arm->parts) : std::span(&arm, 1)) {
      const bool binds = line->kind == Term::Kind::bind || line->kind == Term::Kind::let;
      Term*& story = binds ? line->parts[1] : line;
      if (story->kind == Term::Kind::call && story->name == definition_.name) {
        std::set<std::string> used;
        collect_names(*story, used);
        if (std::ranges::none_of(used, [&](const std::string& name) { return local.contains(name); }))
          return &story;
      }
      if (binds) collect_names((*line)[0], local);
    }
    return nullptr;
  }

  /// A call that does not observe is lazy, so it may stand above the branch, for both arms to share.
  void hoist(Term*& term) {
    const std::array calls{movable_call(term->parts[1]), movable_call(term->parts[2])};
    if (calls[0] == nullptr || calls[1] == nullptr) return;
    Term* call = merged_call(*branch(*term, *calls[0], *calls[1]));
    const std::string name = "call " + std::to_string(merges);  // No text can spell it.
    for (Term** place : calls) *place = program_.add(Term::Kind::give, {program_.variable(name)});
    term = program_.add(Term::Kind::block,
                        {program_.add(Term::Kind::bind, {program_.variable(name), call}), term});
  }

  static const Term& unbraced(const Term& story) {
    const Term* inner = &story;
    while (inner->kind == Term::Kind::block && inner->parts.size() == 1) inner = inner->parts[0];
    return *inner;
  }

  /// Branches, with a call of the def at each end.
  bool is_call_tree(const Term& term, int levels = 16) const {
    if (term.kind == Term::Kind::call) return term.name == definition_.name;
    return term.kind == Term::Kind::branch && levels > 0 && is_call_tree(unbraced(term[1]), levels - 1) &&
           is_call_tree(unbraced(term[2]), levels - 1);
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

  Term* merged_call(const Term& tree) {
    ++merges;
    const Term* first = &tree;
    while (first->kind == Term::Kind::branch) first = &unbraced((*first)[1]);
    Term* call = program_.copy(*first);
    for (std::size_t i = 0; i < call->parts.size(); ++i) {
      call->parts[i] = expression(tree, true, [&](const Term& one) { return program_.copy(one[i]); });
    }
    return call;
  }

  Term* merge(const Term& tree) {
    // The tests are still demanded, whether or not an argument is.
    Term* term =
        branch(tree, merged_call(tree), program_.add(Term::Kind::give, {program_.add(Term::Kind::tuple)}));
    term->parts[0] = expression(tree, false, [&](const Term&) { return program_.boolean(true); });
    return term;
  }

  Program& program_;
  const Term& definition_;
};

}  // namespace

std::optional<Program> merge_calls(const Program& program) {
  if (program::stack_is_low()) return program::on_new_stack([&] { return merge_calls(program); });
  Program made;
  std::map<const Term*, Term*> merged;
  for (const Term* line : program.body->parts) {
    if (line->kind != Term::Kind::definition) continue;
    Term* copy = made.copy(*line);
    CallMerger merger(made, *line);
    merger.visit(copy->parts[0]);
    if (merger.merges > 0) merged[line] = copy;
  }
  if (merged.empty()) return std::nullopt;
  made.file = program.file;
  made.body = made.add(Term::Kind::block);
  for (const Term* line : program.body->parts)
    made.body->parts.push_back(merged.contains(line) ? merged[line] : made.copy(*line));
  check(made);
  return made;
}

}  // namespace bayesat::reductions

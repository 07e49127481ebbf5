// What is left of a finite graph as rewrites go on: its effects, and the draws that have a new law.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "bayesat/program/graph.hpp"
#include "bayesat/reductions/rewrite/lines.hpp"

namespace bayesat::reductions {

/// Draws and operations are numbered after their inputs.
struct Earlier {
  bool operator()(const Site* a, const Site* b) const { return a->id < b->id; }
};

struct Affine {
  using Terms = std::map<const Site*, Rational, Earlier>;

  Rational constant;
  Terms normals;
  Terms others;

  void add(const Affine& other, const Rational& factor);
  static void add(Terms& terms, const Site* site, const Rational& coefficient);
};

/// A normal's mean and variance, or another family's constant parameters. A variance of 0 stands for a `let`.
struct Law {
  Family family;
  Affine first;
  Rational second;
};

struct Residual {
  /// The effects that every run reaches, in order.
  std::vector<const Site*> effects;
  std::unordered_set<const Site*> dropped;
  std::unordered_map<const Site*, Law> laws;
  /// The sites that a rewrite has dropped or altered.
  std::unordered_set<const Site*> changed;
  /// Called after each rewrite, when the residual has the program's answer again.
  std::function<void(const std::string& rewrite)> step;

  void drop(const Site& effect) {
    dropped.insert(&effect);
    changed.insert(&effect);
  }
};

std::optional<Rational> exact_constant(const Site& site);
/// What a rewrite calls a site.
std::string_view label(const Site& site);

/// Throws InputError if a name that is handed over would clash with one inside a line that it moves above.
Program print_residual(Graph& graph, const Residual& residual, const Surroundings& around);

}  // namespace bayesat::reductions

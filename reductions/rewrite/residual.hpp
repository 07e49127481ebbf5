// What is left of a finite graph as rewrites go on: its effects, and the draws that have a new law.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "bayesat/program/graph.hpp"

namespace bayesat::reductions {

/// Draws and operations are numbered after their inputs.
struct Earlier {
  bool operator()(const program::Site* a, const program::Site* b) const { return a->id < b->id; }
};

struct Affine {
  using Terms = std::map<const program::Site*, Rational, Earlier>;

  Rational constant;
  Terms normals;
  Terms others;

  void add(const Affine& other, const Rational& factor);
  static void add(Terms& terms, const program::Site* site, const Rational& coefficient);
};

/// A normal's mean and variance, or another family's constant parameters. A variance of 0 stands for a `let`.
struct Law {
  program::Family family;
  Affine first;
  Rational second;
};

struct Residual {
  /// The effects that every run reaches, in order.
  std::vector<const program::Site*> effects;
  std::unordered_set<const program::Site*> dropped;
  std::unordered_map<const program::Site*, Law> laws;
  /// The sites that a rewrite has dropped or altered.
  std::unordered_set<const program::Site*> changed;
  /// Called after each rewrite, when the residual has the program's answer again.
  std::function<void(const std::string& rewrite)> step;

  void drop(const program::Site& effect) {
    dropped.insert(&effect);
    changed.insert(&effect);
  }
};

std::optional<Rational> exact_constant(const program::Site& site);
/// What a rewrite calls a site.
std::string_view label(const program::Site& site);

}  // namespace bayesat::reductions

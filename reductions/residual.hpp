// A finite graph printed back as a program, with some draws replaced. Since the language is lazy, every value
// can stand on a line of the outermost block, even one that only a branch demands.
#pragma once

#include "bayesat/program/graph.hpp"

namespace bayesat::reductions {

struct Earlier {
  bool operator()(const program::Site* a, const program::Site* b) const { return a->id < b->id; }
};

struct Affine {
  Rational constant;
  std::map<const program::Site*, Rational, Earlier> terms;

  void add(const Affine& other, const Rational& factor);
};

/// What a draw or a clamp has become: a normal's mean and variance, or two constant parameters.
struct Law {
  program::Family family;
  Affine first;
  Rational second;
};

struct Residual {
  /// The effects that every run reaches, in order. Null for one that is gone.
  std::vector<const program::Site*> effects;
  std::map<const program::Site*, Law, Earlier> laws;
};

program::Program print_residual(program::Graph& graph, const Residual& residual);

}  // namespace bayesat::reductions

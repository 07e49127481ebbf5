#include "bayesat/reductions/rewrite/residual.hpp"

namespace bayesat::reductions {

void Affine::add(Terms& terms, const program::Site* site, const Rational& coefficient) {
  const auto place = terms.try_emplace(site).first;
  if ((place->second += coefficient) == 0) terms.erase(place);
}

void Affine::add(const Affine& other, const Rational& factor) {
  if (factor == 0) return;
  constant += factor * other.constant;
  for (const auto& [site, coefficient] : other.normals) add(normals, site, factor * coefficient);
  for (const auto& [site, coefficient] : other.others) add(others, site, factor * coefficient);
}

std::optional<Rational> exact_constant(const program::Site& site) {
  if (site.kind != program::Site::Kind::constant || !site.value.is_exact_number()) return std::nullopt;
  return site.value.exact();
}

std::string_view label(const program::Site& site) {
  const bool is_named = site.term->kind == program::Term::Kind::draw && !site.term->name.empty();
  return is_named ? std::string_view(site.term->name) : "v";
}

}  // namespace bayesat::reductions

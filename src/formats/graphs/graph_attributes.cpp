#include "bayesat/formats/graphs/graph_attributes.hpp"

#include <vector>

#include "bayesat/base/suggest.hpp"
#include "bayesat/formats/files/text.hpp"

namespace bayesat {

std::optional<VertexRole> role_of(const GraphAttribute& attribute, const Input& input) {
  const auto& [name, value] = attribute;
  if (is_any_of(name, {"observed"}) && value && is_any_of(*value, {"no", "false", "0"}))
    return VertexRole::latent;
  std::optional<VertexRole> role;
  if (is_any_of(name, {"latent", "unobserved", "hidden", "l", "u"})) role = VertexRole::latent;
  if (is_any_of(name, {"selected", "s"})) role = VertexRole::selected;
  if (is_any_of(name, {"adjusted", "a"})) role = VertexRole::adjusted;
  if (!value && !role && name.size() > 3 && !is_any_of(name, {"observed"})) {
    static const std::vector<std::string> roles{"latent", "unobserved", "selected", "adjusted"};
    if (const std::string advice = suggestion(name, roles); !advice.empty())
      input.refuse(place_of(name), "unknown attribute " + in_quotes(name) + advice);
  }
  if (!role || !value || value->empty() || is_any_of(*value, {"true", "yes", "1"})) return role;
  if (name.size() == 1) return std::nullopt;  // A number of the user's own, such as a=3.
  input.refuse(place_of(name), "dagitty takes " + in_quotes(name) +
                                   " as set, whatever its value; write it without a value, or leave it out");
}

void EdgeStyle::apply(const GraphAttribute& attribute, const Input& input) {
  const std::string_view name = attribute.name, value = attribute.value.value_or("");
  if (is_any_of(name, {"dir"})) {
    if (!is_any_of(value, {"forward", "back", "both", "none", ""}))
      input.refuse(place_of(name), "'dir' is forward, back, both or none, and not " + in_quotes(value));
    at_head = is_any_of(value, {"forward", "both", ""});
    at_tail = is_any_of(value, {"back", "both"});
  }
  if (is_any_of(name, {"arrowhead"})) head_shape = value;
  if (is_any_of(name, {"arrowtail"})) tail_shape = value;
  if (is_any_of(name, {"style"})) invisible = value.find("invis") != value.npos;
  if (role_of(attribute, input)) {
    input.refuse(place_of(name), in_quotes(name) +
                                     " belongs to one vertex, in a statement of its own, as in U [" +
                                     std::string(name) + "]");
  }
}

}  // namespace bayesat

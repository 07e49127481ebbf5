#pragma once

#include "bayesat/formats/network_file.hpp"

namespace bayesat::reading {

NetworkFile read_bif(const Input& input, const Budget& budget);
NetworkFile read_xmlbif(const Input& input, const Budget& budget);
NetworkFile read_net(const Input& input, const Budget& budget);
NetworkFile read_xdsl(const Input& input, const Budget& budget);
NetworkFile read_uai(const Input& input, const Budget& budget);

}  // namespace bayesat::reading

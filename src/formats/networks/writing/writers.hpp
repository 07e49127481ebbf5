#pragma once

#include "bayesat/formats/network_file.hpp"

namespace bayesat::writing {

Warnings write_bif(Output& output, const NetworkFile& file);
Warnings write_xmlbif(Output& output, const NetworkFile& file);
Warnings write_net(Output& output, const NetworkFile& file);
Warnings write_xdsl(Output& output, const NetworkFile& file);
Warnings write_uai(Output& output, const NetworkFile& file);

}  // namespace bayesat::writing

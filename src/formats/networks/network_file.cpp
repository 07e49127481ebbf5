#include "bayesat/formats/network_file.hpp"

#include "bayesat/formats/networks/reading/readers.hpp"
#include "bayesat/formats/networks/writing/writers.hpp"
#include "bayesat/network/validate.hpp"

namespace bayesat {

std::vector<Vertex> NetworkFile::variables() const {
  std::vector<Vertex> variables;
  variables.reserve(network.size() - auxiliary.size());
  auto next = auxiliary.begin();
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (next != auxiliary.end() && *next == Vertex{i}) {
      ++next;
    } else {
      variables.push_back(Vertex{i});
    }
  }
  return variables;
}

NetworkFile read_network(const Input& input, const Budget& budget) {
  switch (kind_of(input)) {
    case FileKind::bif:
      return reading::read_bif(input, budget);
    case FileKind::xmlbif:
      return reading::read_xmlbif(input, budget);
    case FileKind::net:
      return reading::read_net(input, budget);
    case FileKind::xdsl:
      return reading::read_xdsl(input, budget);
    case FileKind::uai:
      return reading::read_uai(input, budget);
    case FileKind::cnf:
    case FileKind::expression:
      break;
  }
  throw InputError({input.name}, "this looks like a DIMACS formula, and a network is needed");
}

FileKind network_kind_of_path(const std::string& path) {
  const auto kind = kind_of_path(path);
  if (kind && is_network(*kind)) return *kind;
  if (!kind && (path == "-" || path.starts_with("/dev/"))) return FileKind::bif;
  throw InputError({path}, "a network's file must end in .bif, .xmlbif, .xml, .net, .xdsl or .uai");
}

Warnings write_network(Output& output, FileKind kind, const NetworkFile& file) {
  validate(file.network);
  switch (kind) {
    case FileKind::bif:
      return writing::write_bif(output, file);
    case FileKind::xmlbif:
      return writing::write_xmlbif(output, file);
    case FileKind::net:
      return writing::write_net(output, file);
    case FileKind::xdsl:
      return writing::write_xdsl(output, file);
    case FileKind::uai:
      return writing::write_uai(output, file);
    case FileKind::cnf:
    case FileKind::expression:
      break;
  }
  throw InputError("a network cannot be written as DIMACS CNF; reduce it to a formula instead");
}

Warnings write_network(const std::string& path, const NetworkFile& file, const Budget& budget) {
  const FileKind kind = network_kind_of_path(path);
  Warnings notices;
  write_file(path, [&](Output& output) { notices = write_network(output, kind, file); }, budget);
  return notices;
}

}  // namespace bayesat

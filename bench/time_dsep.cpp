// Times d-separation on a network that is already loaded, as the peers are timed: time_dsep NETWORK
// QUESTIONS. A question is a line `X;Y;Z` of names with commas between them.
#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <iostream>
#include <sstream>

#include "bayesat/formats/json.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/independence/separation.hpp"
#include "bayesat/network/names.hpp"

using namespace bayesat;

int main(int count, char** words) try {
  if (count != 3) throw InputError("usage: time_dsep NETWORK QUESTIONS");
  const Network network = read_network(read_input(words[1])).network;
  const Dag graph(network);
  const Names names(network);
  std::vector<std::array<std::vector<std::string>, 3>> questions;
  std::ifstream file(words[2]);
  for (std::string line, list, name; std::getline(file, line);) {
    std::istringstream lists(line);
    for (auto& set : questions.emplace_back()) {
      if (!std::getline(lists, list, ';')) break;
      for (std::istringstream items(list); std::getline(items, name, ',');) set.push_back(name);
    }
  }
  const auto vertices = [&](const std::vector<std::string>& set) {
    Vertices found;
    for (const std::string& name : set) found.push_back(names.vertex(name));
    return found;
  };
  Json::Array separated;
  double fastest = 1e9;
  for (int round = 0; round < 5; ++round) {
    separated.clear();
    const std::clock_t start = std::clock();
    for (const auto& [x, y, z] : questions)
      separated.emplace_back(independence::separated(graph, {vertices(x), vertices(z), vertices(y)}));
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    fastest = std::min(fastest, seconds / static_cast<double>(questions.size()));
  }
  std::cout << Json(Json::Object{{"separated", separated}, {"seconds", fastest}}).dump() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

// A sum is an `o` node, and each of its products an edge that carries the literals. The edge leads to the one
// `t` node if the product has no factor, straight to a single factor, and otherwise to an `a` node. Free
// variables go unsaid. Readers expect the nodes in the order of their numbers, each before its edges.
#include "bayesat/formats/formulas/literal_weights.hpp"
#include "bayesat/formats/nnf.hpp"

namespace bayesat {

void write_nnf(Output& output, const Dnnf& circuit) {
  if (!circuit.has_model()) {
    output << "o 1 0\nf 2 0\n1 2 0\n";  // ddnnife cannot read a false root.
    return;
  }
  const auto number_of = [&](std::size_t sum) { return circuit.sums() - sum; };
  for (std::size_t sum = circuit.sums(); sum-- > 0;) output << "o " << number_of(sum) << " 0\n";
  const std::size_t true_node = circuit.sums() + 1;
  output << "t " << true_node << " 0\n";
  std::size_t last_node = true_node;
  for (std::size_t sum = 0; sum < circuit.sums(); ++sum) {
    for (std::size_t product = circuit.starts[sum]; product < circuit.starts[sum + 1]; ++product) {
      const std::span<const std::uint32_t> factors = circuit.factors[product];
      std::size_t target = factors.empty() ? true_node : number_of(factors[0]);
      if (factors.size() > 1) {
        target = ++last_node;
        output << "a " << target << " 0\n";
        for (const std::uint32_t factor : factors) output << target << ' ' << number_of(factor) << " 0\n";
      }
      output << number_of(sum) << ' ' << target;
      for (const Literal literal : circuit.literals[product]) output << ' ' << dimacs_number(literal);
      output << " 0\n";
    }
  }
}

NnfSize nnf_size(const Dnnf& circuit) {
  if (!circuit.has_model()) return {2, 1};
  NnfSize size{circuit.sums() + 1, circuit.products()};
  for (const std::span<const std::uint32_t> factors : circuit.factors) {
    if (factors.size() < 2) continue;
    ++size.nodes;
    size.edges += factors.size();
  }
  return size;
}

}  // namespace bayesat

// The builder that counts, and keeps a record of the search from which a certificate or a circuit can be
// made.
//
// The record is a graph with a node for each component that was counted. The certificate is written from it
// afterwards, depth first. By then it is known which components recur, so that the checker remembers no
// others, and which branches were abandoned, so that it never sees them. It serves one thread.
#pragma once

#include <map>

#include "bayesat/search/count/count_builder.hpp"
#include "bayesat/search/proof/record.hpp"
#include "bayesat/search/sat/witness.hpp"

namespace bayesat::search {

class ProofBuilder {
 public:
  struct Value {
    Tally count;
    Record::NodeId node = Record::no_node;

    Integer value() const { return count.value(); }
    std::size_t heap_words() const { return count.heap_words(); }
    std::size_t packed_size() const { return 1 + count.packed_size(); }
    void pack(std::uint64_t* words) const {
      words[0] = node;
      count.pack(words + 1);
    }
    void unpack(const std::uint64_t* words) {
      node = static_cast<Record::NodeId>(words[0]);
      count.unpack(words + 1);
    }
  };

  struct Product {
    search::Product count;
    Record::Branch branch;
    /// Components of hidden variables whose models are still to be read off the witness.
    Lists<Block> hidden;
    std::size_t uncounted_variables = 0;
    std::size_t largest_factor = 0;  ///< In variables.
    bool has_refuted_factor = false;

    Integer value() const { return count.value(); }
    /// Weights may cancel, but the checker lets us skip a component only beside one without a model.
    bool is_zero() const { return has_refuted_factor; }
  };

  explicit ProofBuilder(const Instance& instance) : instance_(instance), counter_(instance) {}
  void observe(Propagator& propagator, const Witness& witness);

  static void clear(Value& sum);
  void add(Value& sum, Product& product);
  void add_refuted(Value& sum, std::optional<Literal> decision);
  void tabulate(Value& value, Component component, std::uint64_t models);

  void start(Product& product, const Branch& branch) const;
  void multiply(Product& product, Component component, const Value& value, Source source) const;
  void multiply_hidden(Product& product, Component component) const {
    if (certifies()) product.hidden.add(component);
  }

  std::size_t bytes() const { return record_.bytes() + hidden_bytes_; }
  Record& record() { return record_; }

 private:
  /// Otherwise the record is for a circuit, which needs each branch's literals, and no proofs.
  bool certifies() const { return instance_.options.certifies; }
  void add_factor(Product& product, Component component, Record::NodeId node) const;
  Record::NodeId model_of(Component component);

  const Instance& instance_;
  CountBuilder counter_;
  const Propagator* propagator_ = nullptr;
  const Witness* witness_ = nullptr;
  Record record_;
  std::map<std::vector<std::uint64_t>, Record::NodeId> models_;  ///< By their components' words.
  std::size_t hidden_bytes_ = 0;
};

/// The lowest of the component's variables, by which a certificate names it.
Variable first_variable(Component component);

}  // namespace bayesat::search

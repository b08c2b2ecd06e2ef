// Proposals for the population's quantities, shaped by where the chains have been during the warm-up: the adaptive
// Metropolis of Haario, Saksman and Tamminen (2001, doi 10.2307/3318737), with independence proposals among its steps.
#pragma once

#include "inference/mcmc/per_chain.hpp"

namespace relata::inference::mcmc {

class PopulationProposal {
 public:
  // Until it is adapted, its steps suit a mean over that many subjects.
  PopulationProposal(const Layout& layout, std::size_t subjects);

  void remember(const Vector& quantities);
  // Fits the later part of what it remembers.
  void adapt();
  // From now on, pick() more often gives the quantities that have had few effective draws.
  void favour_slow(std::span<const Convergence> quantities);
  [[nodiscard]] std::size_t pick(Random& random) const;

  // Writes a proposal, and gives the log of the ratio of the reverse move's density to its own.
  PerChain propose(const Vector& from, Vector& to, Random& random);
  // A symmetric step of one quantity.
  void step(std::size_t index, Vector& at, Random& random) const;
  // Adds to the quantities that go closely with one what they are expected to gain when it gains `step`.
  void follow(std::size_t index, PerChain step, Vector& at) const;
  // Of the latest proposal.
  void learn(Mask taken);

  // All that changes after the warm-up.
  void pass_through(Snapshot& state) { state(weights_); }

 private:
  [[nodiscard]] Vector straightened(Vector quantities) const;
  PerChain log_density(const Vector& straight) const;

  Layout layout_;
  std::vector<Vector> past_;
  std::vector<double> spreads_;  // of each quantity
  std::vector<double> weights_;  // with which each is picked
  std::vector<double> ridges_;   // for each, the slopes on it of the others that go closely with it
  // Of the straightened quantities.
  std::vector<double> centre_;
  std::vector<double> cholesky_;

  enum class Kind { single, walk, leap };
  Kind latest_ = Kind::single;
  double stride_ = 0.5;
  Vector noise_;
};

}  // namespace relata::inference::mcmc

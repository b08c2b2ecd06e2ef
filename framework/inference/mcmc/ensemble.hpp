// An ensemble move along one parameter (Neal 2011, arXiv:1101.0387).
//
// A likelihood that has two wells, or is flat up to a wall, has no good quadratic surrogate, and the population's mean
// and spread then move slowly. Here each subject stands at a lattice of places at once, of which one is its own. Summed
// over them, it is all but integrated out.
#pragma once

#include <array>

#include "inference/mcmc/population_prior.hpp"

namespace relata::inference::mcmc {

// The lattices must not depend on the quantities that move, and yet should suit them. So they follow an anchor, which
// is drawn evenly from a box about those quantities. The quantities must then stay in the same box about the anchor.
class Anchor {
 public:
  // `moved` are the mean, sigmas and slopes of one axis.
  Anchor(const PopulationPrior& prior, std::span<const std::size_t> moved, Random& random);

  [[nodiscard]] const Vector& at() const { return at_; }
  [[nodiscard]] Mask allows(const Vector& quantities) const;

 private:
  Vector at_;
  Vector reach_;
};

// One subject's part.
class Ensemble {
 public:
  static constexpr std::size_t size = 16;
  using Table = std::array<PerChain, size>;
  using Picks = std::array<std::size_t, chain_count>;

  Ensemble(std::vector<std::size_t> records, std::size_t dimensions);

  // The places are densest where `anchor` expects the subject. Each of them would give this same lattice, which makes
  // the move reversible.
  void spread(const PopulationPrior& anchor, const Vector& logits, std::size_t axis);
  // What each place adds to the logits along the axis. The first is the subject's own.
  [[nodiscard]] const Table& shifts() const { return shifts_; }
  void weigh(std::span<const PerChain> log_likelihoods);

  // But for a constant.
  PerChain log_marginal(const PopulationPrior& prior);
  // Draws a place by its share of that.
  Picks pick(const PopulationPrior& prior, Random& random);

 private:
  // The mean over the records of how far they lie above what `prior` expects, and their squares about that mean.
  std::pair<PerChain, PerChain> deviation_from(const PopulationPrior& prior);

  std::vector<std::size_t> records_;
  std::size_t dimensions_;
  std::size_t axis_ = 0;
  Vector own_;  // each record's logit
  Vector expected_;
  Table shifts_{};
  Table log_weights_{};
  Table shares_{};
  PerChain log_normalizer_{};  // The anchor's is taken off, or a sum over many subjects would lose its precision.
};

}  // namespace relata::inference::mcmc

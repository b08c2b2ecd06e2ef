// The transition kernel of the hierarchical model's Markov chains, and where they stand.
//
// Each round is Metropolis-within-Gibbs, and interweaves (Yu and Meng 2011, doi 10.1198/jcgs.2011.203main) these views:
//   1. the population is drawn given the subjects, and then each subject given the population;
//   2. the population walks many steps on the surrogates, carrying the subjects in their frames, and one replay of each
//      accepts or refuses the whole walk: the surrogate transition of Liu (2001, Monte Carlo Strategies, section 9.4);
//   3. one quantity moves with the subjects' non-centred scores held, which needs no surrogate;
//   4. if the warm-up finds a large population slow, 3 follows ridges, and is repeated without the subjects whose
//      likelihoods are too rough to carry. Then one parameter's quantities move by the ensembles of ensemble.hpp.
// Every move is exact, and is tuned during the warm-up alone. After it, hurry() changes only how often each is made.
#pragma once

#include "inference/mcmc/population_proposal.hpp"
#include "inference/mcmc/subject_chains.hpp"
#include "support/parallel.hpp"

namespace relata::inference::mcmc {

// From this many subjects, the population's posterior is near normal, but the surrogates' errors add up.
inline constexpr std::size_t many_subjects = 50;

class Kernel {
 public:
  explicit Kernel(const Population& population);

  void warm_up(const Progress& progress);
  // By one round.
  void advance();
  // Gives more moves to the quantities, and to the subjects, that have had the fewest effective draws.
  void hurry(std::span<const Convergence> population, std::span<const Convergence> records);

  // As Draws takes them.
  [[nodiscard]] std::vector<float> quantities() const { return flattened(prior_.at()); }
  [[nodiscard]] std::vector<float> record_logits() const;

  // All that changes after the warm-up.
  void pass_through(Snapshot& state);

 private:
  template <class Work>
  PerChain sum_over_subjects(Work work);
  void adapt(std::int64_t memory);
  Mask confirm(const Vector& quantities, PerChain log_ratio);
  void walk_on_surrogates();
  void shift_one(Centring centring);
  void move_ensembles(std::size_t axis);

  std::size_t record_count_;
  std::vector<std::vector<std::size_t>> records_;
  std::vector<SubjectChains> subjects_;
  std::vector<const Vector*> logits_;
  Random random_;
  PopulationPrior prior_;
  PopulationPrior tried_;
  PopulationProposal proposal_;
  bool warming_up_ = true;
  bool worth_threads_ = true;
  bool is_slow_ = false;
  std::vector<int> powers_;
  double walk_length_;
  std::vector<std::vector<std::size_t>> quantities_of_;  // each axis: its mean, sigmas and slopes
  std::array<std::vector<double>, 2> strides_;           // of each quantity's shift, by Centring
};

}  // namespace relata::inference::mcmc

// One subject's part of the Markov chains.
#pragma once

#include <array>

#include "inference/importance.hpp"
#include "inference/mcmc/ensemble.hpp"
#include "inference/mcmc/frame.hpp"
#include "inference/mcmc/mixture_proposal.hpp"

namespace relata::inference::mcmc {

// When the population shifts, the subjects keep their standard scores, or else some of them keep their logits
// (Papaspiliopoulos, Roberts and Skoeld 2007, doi 10.1214/088342307000000014).
enum class Centring { none, partial };

class SubjectChains {
 public:
  // For each record, `plausible` holds draws from roughly its posterior. The chains start from four of them.
  // `centre` is roughly the population's mean.
  SubjectChains(const Population& population, const std::vector<std::size_t>& records,
                std::span<const std::vector<ImportanceSampler::Draw>> plausible, const Point& centre);

  [[nodiscard]] const Vector& logits() const { return logits_; }
  [[nodiscard]] const Surrogate& surrogate() const { return surrogates_.front(); }

  // Fits the frame to what has been seen, and from now on remembers about that many rounds.
  void adapt(const std::vector<int>& powers, std::int64_t memory);
  void end_warm_up() {
    warming_up_ = false;
    jumps_.forget();
  }

  // Metropolis-Hastings steps given the population. If that `is_slow`, a subject whose frame fits badly leaps more.
  void advance(const PopulationPrior& prior, bool is_slow);

  // A walk of the population holds the standard scores that advance() left in the frame.
  // Carries the logits along to `prior`, and gives the gain in the surrogate posterior of the scores. keep() makes that
  // the place to go on from, in some chains.
  static PerChain carry(std::span<SubjectChains> subjects, const PopulationPrior& prior);
  void keep(Mask where);
  // Replays the place that was kept, and gives the gain in log-likelihood that the surrogate did not foresee.
  PerChain surprise();

  // Gives the gain in log density from a shift of one quantity. With partial centring, the subject keeps its logits if
  // the warm-up found that to disturb it less: a few rough likelihoods would otherwise hold back all the rest.
  PerChain shift(const PopulationPrior& from, const PopulationPrior& to, std::size_t quantity, Centring centring);
  // Ends a walk or a shift.
  void commit(Mask where);

  // An ensemble move replays a lattice along the axis, moves the population on the sum over it, and ends at one place.
  void spread_along(std::size_t axis, const PopulationPrior& anchor);
  PerChain log_marginal(const PopulationPrior& prior) { return ensemble_.log_marginal(prior); }
  void gather(const PopulationPrior& prior);

  // All that changes after the warm-up.
  void pass_through(Snapshot& state) { state(random_, logits_, losses_, moves_per_round); }

  int moves_per_round = 1;

 private:
  struct Place {
    Vector logits;
    PerChain log_surrogate{};
    PerChain log_density{};  // of the scores, with the surrogate for the likelihood
  };
  using ChainLosses = std::array<double, chain_count>;

  void score(const PopulationPrior& prior, Place& place);
  void leap(const PopulationPrior& prior, std::size_t tries);
  void replay(std::size_t places);
  PerChain gain_at(const Vector& logits);
  void move(Mask where, std::size_t place = 0);

  std::size_t dimensions_;
  std::vector<Losses> losses_of_;  // for each record, as are the surrogates
  std::vector<Surrogate> surrogates_;
  Random random_;
  Frame frame_;
  Ensemble ensemble_;
  MixtureProposal jumps_;
  bool warming_up_ = true;
  std::int64_t memory_ = 1;
  double stride_ = 0.5;
  double frame_taken_ = 0.5;  // a running mean
  Point usual_;               // a running mean of the logits, less their prior's mean

  Vector logits_;
  std::vector<ChainLosses> losses_;
  std::vector<Vector> tried_;                      // the logits of each place that is tried at once
  std::vector<std::vector<double>> tried_losses_;  // for each record, by place and then by chain
  Vector gains_;                                   // of each place, in log-likelihood

  std::vector<float> roughness_;  // for each quantity, a running mean of the squared gain if carried, less that if not
  bool is_carried_ = false;
  Vector scores_;
  Vector tried_scores_;
  PerChain log_surrogate_{};  // where the walk began
  Place kept_;
  Place carried_;
};

}  // namespace relata::inference::mcmc

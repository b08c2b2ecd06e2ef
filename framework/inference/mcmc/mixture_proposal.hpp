// An independence proposal for one subject: a mixture of normals, fitted to where its chains have been. It jumps
// between modes, such as a low beta and a high lapse, which a random walk would seldom cross.
//
// It works in standard scores on the prior, so it stays apt while the population moves.
#pragma once

#include "inference/mcmc/per_chain.hpp"

namespace relata::inference::mcmc {

class MixtureProposal {
 public:
  // Until it is adapted, it is the prior.
  explicit MixtureProposal(std::size_t size);

  void remember(const Vector& scores) { seen_.offer(flattened(scores)); }
  // By expectation-maximisation. The prior stays as one component, to reach modes that the warm-up did not see.
  void adapt();
  void forget() { seen_ = Draws(size_, 1); }

  void propose(Vector& scores, Random& random) const;
  // Of the prior's density to its own.
  [[nodiscard]] PerChain log_ratio(const Vector& scores) const;

 private:
  struct Component {
    // The weighted moments of `draws`.
    static Component fitted(std::span<const Vector> draws, std::span<const PerChain> shares);
    [[nodiscard]] PerChain log_density(const Vector& scores) const;

    double weight = 1;
    std::vector<float> mean;
    std::vector<float> cholesky;  // of the covariance, by rows
    float log_normalizer = 0;
  };

  // Gives the log of the mixture's density, and each component's share of it.
  PerChain log_density(const Vector& scores, std::span<PerChain> shares) const;

  std::size_t size_;
  Draws seen_;
  Component prior_;
  std::vector<Component> components_;
};

}  // namespace relata::inference::mcmc

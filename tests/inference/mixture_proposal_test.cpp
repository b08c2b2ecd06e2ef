#include "inference/mcmc/mixture_proposal.hpp"

#include "catch.hpp"

using namespace relata;
using namespace relata::inference;
using namespace relata::inference::mcmc;

TEST_CASE("the chains' exponential is the library's, to a float's precision") {
  for (int step = -600; step <= 600; ++step) {
    const float x = static_cast<float>(step) / 10;
    const double found = exp(all(x))[0];
    CHECK(found == Approx(std::exp(x)).epsilon(5e-6));
  }
}

TEST_CASE("a mixture proposal finds a rare mode, and has the density that it states") {
  // One draw in twenty lies in a narrow mode, which the prior would all but never reach.
  constexpr std::size_t size = 4;
  constexpr float apart = 2;
  Random random(GENERATE(1, 2, 3), 0, "test");
  MixtureProposal proposal(size);
  Vector scores(size);
  for (int round = 0; round < 250; ++round) {
    const PerChain is_rare = each([&](std::size_t) { return random.uniform() < 0.05 ? 1 : 0; });
    for (PerChain& score : scores) score = is_rare * apart + (0.7F - 0.6F * is_rare) * normal(random);
    proposal.remember(scores);
  }
  proposal.adapt();

  Mean rare;
  Mean weight;
  Mean square;  // Weighted, the draws are the prior's.
  for (int round = 0; round < 20'000; ++round) {
    proposal.propose(scores, random);
    const PerChain weights = exp(proposal.log_ratio(scores));
    for (std::size_t chain = 0; chain < chain_count; ++chain) {
      const auto is_near = [&](PerChain score) { return std::abs(score[chain] - apart) < 0.4; };
      rare.add(std::ranges::all_of(scores, is_near) ? 1 : 0);
      weight.add(weights[chain]);
      square.add(weights[chain] * scores.back()[chain] * scores.back()[chain]);
    }
  }
  CHECK(rare.estimate().mean > 0.1);
  CHECK(weight.estimate().mean == Approx(1).margin(4 * weight.estimate().sem));
  CHECK(square.estimate().mean == Approx(1).margin(4 * square.estimate().sem));
}

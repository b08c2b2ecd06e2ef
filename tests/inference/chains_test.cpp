#include "catch.hpp"
#include "inference/diagnostics.hpp"
#include "inference/mcmc/draws.hpp"
#include "inference/statistics.hpp"

using namespace relata;
using namespace relata::inference;

namespace {

// Four chains with a standard normal margin, in which each draw keeps `memory` of the one before.
std::vector<float> autoregressive(double memory, std::size_t length) {
  Random random(1, 0, "chains");
  std::vector<float> draws;
  double value = standard_normal(random);
  while (draws.size() < 4 * length) {
    value = memory * value + std::sqrt(1 - memory * memory) * standard_normal(random);
    draws.push_back(static_cast<float>(value));
  }
  return draws;
}

}  // namespace

TEST_CASE("effective sample sizes are those of an autoregression, and R-hat sees a shifted or a narrower chain") {
  constexpr std::size_t length = 10'000;
  const Convergence slow = diagnose(autoregressive(0.8, length), 4);
  CHECK(slow.bulk_ess == Approx(4 * length * 0.2 / 1.8).epsilon(0.1));
  CHECK(slow.reached());
  CHECK(diagnose(autoregressive(0, length), 4).tail_ess == Approx(4 * length).epsilon(0.1));

  const auto with_first_chain = [&](float scale, float shift) {
    auto draws = autoregressive(0, length);
    for (float& draw : std::span(draws).first(length)) draw = scale * draw + shift;
    return diagnose(draws, 4);
  };
  // Two of the eight halves lie 0.5 away, so their means have a variance of 0.25 * 3 / 14.
  CHECK(with_first_chain(1, 0.5).rhat == near(std::sqrt(1 + 0.25 * 3 / 14), 0.003));
  CHECK(with_first_chain(0.4, 0).rhat > 1.05);
  CHECK_FALSE(diagnose(std::vector<float>(4 * length, 1), 4).reached());
}

TEST_CASE("draws that pile up at a bound converge, as the spread of an all-or-none parameter does") {
  const float sign = GENERATE(1.0F, -1.0F);
  auto draws = autoregressive(0, 2000);
  for (float& draw : draws) draw = sign * std::min(draw, 1.0F);
  const Convergence found = diagnose(draws, 4);
  CHECK(found.reached());
  CHECK(found.tail_ess == Approx(8000).epsilon(0.1));
}

TEST_CASE("draws are thinned evenly once there are too many") {
  Draws draws(1, 4);
  for (int round = 0; round < 24; ++round) draws.offer(std::vector<float>(chain_count, static_cast<float>(round)));
  const auto kept = draws.of(0);
  CHECK(std::vector(kept.begin(), kept.begin() + 6) == std::vector<float>{0, 4, 8, 12, 16, 20});
  CHECK(kept.size() == 6 * chain_count);
}

TEST_CASE("power-scaling finds a prior that decides the posterior, and not one that the data outweighs") {
  const auto sensitivity = [](double prior_mean, double prior_sd) {
    const auto draws = autoregressive(0, 2000);
    std::vector<double> log_prior;
    log_prior.reserve(draws.size());
    for (const double draw : draws) log_prior.push_back(-std::pow((draw - prior_mean) / prior_sd, 2) / 2);
    return prior_sensitivity(draws, log_prior);
  };
  CHECK(sensitivity(0, 1) > sensitive);
  CHECK(sensitivity(20, 4) > sensitive);
  CHECK(sensitivity(2, 4) < sensitive);
}

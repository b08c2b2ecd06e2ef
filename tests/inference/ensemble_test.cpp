#include "inference/mcmc/ensemble.hpp"

#include "catch.hpp"
#include "inference/mcmc/sampler.hpp"

using namespace relata;
using namespace relata::inference;
using namespace relata::inference::mcmc;

namespace {

// Flat up to a wall, as the likelihood of a lapse near 0 is.
double log_wall(double logit) { return -std::exp(6 * (logistic(logit) - 0.5)); }

struct Quadrature {
  Quadrature(double mu, double sigma) {
    for (int step = -6000; step <= 6000; ++step) {
      const double logit = mu + sigma * step / 1000;
      const double weight = std::exp(log_wall(logit) - step * step / 2e6);
      marginal += weight;
      mean += weight * logit;
    }
    mean /= marginal;
  }
  double marginal = 0;
  double mean = 0;
};

}  // namespace

TEST_CASE("an ensemble integrates a subject out as quadrature does, and picks from its posterior") {
  // Two records that lie together have a mean whose variance is sigma^2 + tau^2 / 2.
  const std::size_t records = GENERATE(1, 2);
  const double tau = records == 2 ? 0.4 : 0;
  const Population population{.priors = {{}}, .subject_of = std::vector<std::size_t>(records)};
  const auto prior_at = [&](double mu, double sd_of_mean) {
    PopulationPrior prior(population);
    Vector quantities{all(mu), all(std::log(sd_of_mean * sd_of_mean - tau * tau / 2) / 2)};
    if (records == 2) quantities.push_back(all(std::log(tau)));
    prior.move_to(quantities);
    return prior;
  };
  const PerChain own{-2.1F, -1.3F, -2.9F, 1};
  Ensemble ensemble(population.records_by_subject().front(), 1);
  ensemble.spread(prior_at(-1.5, 0.7), Vector(records, own), 0);
  Ensemble::Table table;
  for (std::size_t place = 0; place < table.size(); ++place)
    table[place] = each([&](std::size_t chain) { return log_wall(own[chain] + ensemble.shifts()[place][chain]); });
  ensemble.weigh(table);

  const PopulationPrior after = prior_at(-0.8, 1.2);
  const PerChain gain = ensemble.log_marginal(after) - ensemble.log_marginal(prior_at(-2, 0.5));
  const Quadrature wanted(-0.8, 1.2);
  std::array<Mean, chain_count> picked;
  Random random(1, 0, "selection");
  for (int draw = 0; draw < 4000; ++draw) {
    const auto picks = ensemble.pick(after, random);
    for (std::size_t chain = 0; chain < chain_count; ++chain)
      picked[chain].add(own[chain] + ensemble.shifts()[picks[chain]][chain]);
  }
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    const double own_gain = gain[chain];
    CHECK(own_gain == Approx(std::log(wanted.marginal / Quadrature(-2, 0.5).marginal)).margin(0.005));
    CHECK(picked[chain].estimate().mean == Approx(wanted.mean).margin(4 * picked[chain].estimate().sem));
  }
}

// Each subject shows only its sign, so the share of positive ones in a group is Phi(mu / sigma).
TEST_CASE("chains that take ensemble moves have the posterior that quadrature gives", "[long]") {
  constexpr std::size_t members = 40;
  constexpr std::array<std::size_t, 2> positive{36, 26};
  Population population{.priors = {{}}};
  for (std::size_t subject = 0; subject < 2 * members; ++subject) {
    population.subject_of.push_back(subject);
    population.group_of.push_back(subject / members);
  }
  std::size_t latest_points = 0;
  population.losses_of = [&](std::size_t record) -> Losses {
    const bool is_positive = record % members < positive.at(record / members);
    return [&latest_points, record, is_positive](std::span<const Point> points) {
      if (record == 0) latest_points = points.size();
      std::vector<double> losses(points.size());
      std::ranges::transform(points, losses.begin(),
                             [&](const Point& point) { return (point[0] > 0) == is_positive ? 0 : 30; });
      return losses;
    };
  };
  const Chains chains = sample_posterior(population, {.least_draws = 16'000});
  REQUIRE(latest_points == Ensemble::size * chain_count);

  const Prior prior;
  double total = 0;
  std::array<double, 3> means{};
  for (int step = 1; step < 900; ++step) {
    const double mu = step / 100.0;
    std::array<double, 2> mass{};
    std::array<double, 2> moment{};
    for (std::size_t group = 0; group < 2; ++group) {
      for (int rung = -200; rung < 600; ++rung) {
        const double sigma = std::exp(rung / 50.0);
        const double share = std::erfc(-mu / sigma / std::numbers::sqrt2) / 2;
        const double density = std::exp(-std::pow(prior.spread / sigma, 2) / 2) / sigma *
                               std::pow(share, positive.at(group)) * std::pow(1 - share, members - positive.at(group));
        mass.at(group) += density;
        moment.at(group) += density * std::log(sigma);
      }
    }
    const double weight = std::exp(-std::pow(mu / prior.sd, 2) / 2) * mass[0] * mass[1];
    total += weight;
    means[0] += weight * mu;
    for (std::size_t group = 0; group < 2; ++group) means.at(1 + group) += weight * moment.at(group) / mass.at(group);
  }
  for (std::size_t quantity = 0; quantity < means.size(); ++quantity) {
    const auto draws = chains.population.of(quantity);
    Mean found;
    for (const float draw : draws) found.add(draw);
    const double error = standard_deviation(found.estimate()) / std::sqrt(diagnose(draws, chain_count).bulk_ess);
    CHECK(found.estimate().mean == Approx(means.at(quantity) / total).margin(4 * error));
  }
}

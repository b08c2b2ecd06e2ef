#include "fitting/trials/hierarchy.hpp"

#include <algorithm>

#include "fitting/trials/findings.hpp"
#include "fitting/trials/guessing.hpp"
#include "inference/progress_parts.hpp"
#include "inference/statistics.hpp"

namespace relata::fitting {
namespace {

using inference::Draws;
using inference::Layout;
using Kind = Quantity::Kind;

// For each axis, whether its mean is free of the priors on all the means: along a ridge, one decides another.
// Power-scaling measures a shift against the posterior's own width, so it would also flag a mean that is all but known.
std::vector<bool> identified_means(const inference::Population& population, const Draws& draws) {
  constexpr double narrow = 0.2;  // a 95% interval's width, in the prior's SDs, which is a twentieth of the prior's own
  std::vector<double> log_prior(draws.length() * inference::chain_count);
  for (std::size_t axis = 0; axis < population.dimensions(); ++axis) {
    const inference::Prior& prior = population.priors[axis];
    std::ranges::transform(log_prior, draws.of(Layout::mu(axis)), log_prior.begin(),
                           [&](double sum, double mu) { return sum - std::pow((mu - prior.mean) / prior.sd, 2) / 2; });
  }
  std::vector<bool> identified;
  while (identified.size() < population.dimensions()) {
    const auto mu = draws.of(Layout::mu(identified.size()));
    const auto [low, high] = inference::summarize(mu).interval;
    identified.push_back(high - low < narrow * population.priors[identified.size()].sd ||
                         inference::prior_sensitivity(mu, log_prior) < inference::sensitive);
  }
  return identified;
}

inference::Population with_guessers(inference::Population population, const Records& records) {
  population.losses_of = [&records, of_triers = population.losses_of](std::size_t record) -> inference::Losses {
    return [guessing = Guessing(records.all[record]), losses_of = of_triers(record)](std::span<const Point> points) {
      std::vector<double> losses = losses_of(points);
      for (double& loss : losses) loss = guessing.mixed_loss(loss);
      return losses;
    };
  };
  return population;
}

// For each of the record's draws, whether it is one of a guesser.
std::vector<bool> draws_of_guessing(const Model& model, const Records& records, std::size_t record,
                                    std::span<const std::vector<float>> by_axis) {
  std::vector<bool> guesses(by_axis.front().size());
  if (!Guessing::applies_to(model)) return guesses;
  std::vector<Point> points(guesses.size());
  for (const auto& draws : by_axis) {
    for (std::size_t draw = 0; draw < points.size(); ++draw) points[draw].push_back(draws[draw]);
  }
  const Guessing guessing(records.all[record]);
  Random random(records.plan.seed, record, "guessing");
  const auto losses =
      Likelihood(model, {&records.all[record].replay, 1}, records.plan.draws).losses(points, Coordinates::standard);
  for (std::size_t draw = 0; draw < losses.size(); ++draw)
    guesses[draw] = random.uniform() < guessing.posterior_chance(losses[draw]);
  return guesses;
}

std::vector<FittedParameter> estimates_of(const Model& model, const Records& records, std::size_t record,
                                          const inference::Chains& chains, const std::vector<bool>& identified) {
  std::vector<std::vector<float>> by_axis;
  while (by_axis.size() < model.dimensions())
    by_axis.push_back(chains.records.of(record * model.dimensions() + by_axis.size()));
  const auto guesses = draws_of_guessing(model, records, record, by_axis);
  const bool guessed = 2 * std::ranges::count(guesses, true) > std::ssize(guesses);

  std::vector<FittedParameter> estimates;
  for (std::size_t axis = 0; axis < model.dimensions(); ++axis) {
    const FreeParameter& parameter = model.free[axis];
    const bool is_lapse = parameter.index == index_of(model.agent, ResponseParameter::lapse);
    std::vector<double> values;
    for (const float standard : by_axis[axis])
      values.push_back(is_lapse && guesses[values.size()] ? 1 : parameter.value_on_scale(parameter.place_at(standard)));
    FittedParameter& estimate = estimates.emplace_back(
        FittedParameter{.name = parameter.name,
                        .value = inference::quantile(values, 0.5),
                        .interval = {inference::quantile(values, 0.025), inference::quantile(values, 0.975)},
                        .identified = guessed ? is_lapse : identified[axis],
                        .converged = !chains.lags[record]});
    const std::size_t kept = std::min(values.size(), subject_draws);
    while (estimate.draws.size() < kept)
      estimate.draws.push_back(static_cast<float>(values[estimate.draws.size() * values.size() / kept]));
  }
  return estimates;
}

Posterior posterior_of(const Model& model, const Records& records, const std::vector<Formula>& formulas,
                       inference::Sampling sampling) {
  const Regression regression(model, records, formulas);
  inference::Population population = population_of(model, records, regression);
  if (Guessing::applies_to(model)) population = with_guessers(std::move(population), records);
  const Layout layout(population);
  const auto read = [&](const Draws& draws) {
    std::pair<std::vector<Quantity>, std::vector<Contrast>> found;
    for (std::size_t axis = 0; axis < model.dimensions(); ++axis) {
      const ParameterDraws parameter(model.free[axis], axis, regression, layout, draws);
      std::ranges::move(parameter.descriptions(), std::back_inserter(found.first));
      std::ranges::move(parameter.contrasts(), std::back_inserter(found.second));
    }
    return found;
  };
  sampling.reported = [&](const Draws& draws) {
    auto [descriptions, contrasts] = read(draws);
    std::vector<std::vector<float>> reported;
    for (auto& quantity : descriptions) reported.push_back(std::move(quantity.draws));
    for (auto& contrast : contrasts) reported.push_back(std::move(contrast.effect.draws));
    return reported;
  };
  const inference::Chains chains = sample_posterior(population, sampling);
  if (const auto& worst = chains.convergence; !worst.reached() && !sampling.is_rough) {
    throw Failure(
        "agent '{}': the chains did not converge in {} each. The worst R-hat is {:.3f}, where under {} is needed, and "
        "the least effective sample size is {:.0f}, where {} is. Fix a parameter that the data says little of, or "
        "narrow its prior",
        model.agent.label, counted(chains.rounds, "round"), worst.rhat, inference::highest_rhat,
        std::min(worst.bulk_ess, worst.tail_ess), inference::least_ess);
  }

  const auto identified = identified_means(population, chains.population);
  auto [descriptions, contrasts] = read(chains.population);
  Posterior posterior{std::move(descriptions)};
  for (Quantity& quantity : posterior.population) {
    if (quantity.kind == Kind::median && !identified[index_of(names_of(model.free), quantity.parameter).value()])
      quantity.flags = "not identified";
  }
  std::ranges::move(judged_effects(model, std::move(contrasts), identified), std::back_inserter(posterior.population));
  if (sampling.is_rough) return posterior;
  posterior.records = parallel_map(std::ssize(records.all), [&](std::int64_t record) {
    return estimates_of(model, records, record, chains, identified);
  });
  return posterior;
}

Model without_times(Model model) {
  const std::size_t first = index_of(model.agent, ResponseParameter::response);
  model.agent.values[first] = 0;
  std::erase_if(model.free, [&](const FreeParameter& parameter) { return parameter.index > first; });
  return model;
}

}  // namespace

Posterior fit_hierarchy(const Model& model, const Records& records, const std::vector<Formula>& formulas,
                        inference::Sampling sampling) {
  const Model untimed = without_times(model);
  const bool is_confirmed =
      model.may_use(ResponseParameter::response) && !Regression(untimed, records, formulas).slopes.empty();
  const Progress progress = sampling.progress;
  sampling.progress = inference::part_of(progress, 0, is_confirmed ? 0.8 : 1);
  Posterior posterior = posterior_of(model, records, formulas, sampling);
  if (!is_confirmed) return posterior;
  sampling.progress = inference::part_of(progress, 0.8, 1);
  sampling.checkpoint = sampling.checkpoint.of("choices alone");
  confirm_by_choices(posterior.population, posterior_of(untimed, records, formulas, sampling).population);
  return posterior;
}

const Quantity* find_quantity(std::span<const Quantity> population, Kind kind, const std::string& parameter,
                              std::string_view term) {
  const auto found = std::ranges::find_if(population, [&](const Quantity& each) {
    return each.kind == kind && each.parameter == parameter && each.term == term;
  });
  return found != population.end() ? &*found : nullptr;
}

// The prior's density of log(sigma) peaks at its scale, so it pulls up only a sigma that lies below that.
bool prior_raises_spread(const Quantity& sigma, const StoredPrior& prior) {
  std::vector<float> logs;
  std::vector<double> log_prior;
  for (const float draw : sigma.draws)
    log_prior.push_back(-logs.emplace_back(std::log(draw)) - std::pow(prior.spread / draw, 2) / 2);
  return inference::summarize(sigma.draws).median < prior.spread &&
         inference::prior_sensitivity(logs, log_prior) >= inference::sensitive;
}

}  // namespace relata::fitting

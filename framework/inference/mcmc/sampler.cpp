#include "inference/mcmc/sampler.hpp"

#include <algorithm>
#include <chrono>

#include "inference/mcmc/kernel.hpp"
#include "inference/progress_parts.hpp"

namespace relata::inference {
namespace {

using Clock = std::chrono::steady_clock;

// It goes on to what is reported only if the quantities themselves have converged.
Convergence worst_reported(std::span<const Convergence> quantities, const Draws& draws, const Sampling& sampling) {
  const Convergence worst = worst_of(quantities);
  if (!worst.reached() || !sampling.reported) return worst;
  const auto reported = sampling.reported(draws);
  auto all =
      parallel_map(std::ssize(reported), [&](std::int64_t index) { return diagnose(reported[index], chain_count); });
  all.push_back(worst);
  return worst_of(all);
}

// By how much the chains must likely be lengthened.
double shortfall(const Convergence& convergence) {
  return std::max((convergence.rhat - 1) / (highest_rhat - 1),
                  least_ess / std::min(convergence.bulk_ess, convergence.tail_ess));
}

}  // namespace

Chains sample_posterior(const Population& population, const Sampling& sampling) {
  constexpr std::int64_t usual_warm_up = 400;
  constexpr std::int64_t few_subjects_rounds = 3000;
  constexpr std::size_t records_kept = 500;
  constexpr auto split_chains = static_cast<std::int64_t>(2 * chain_count);

  const std::int64_t least_rounds = (sampling.least_draws + split_chains - 1) / split_chains * 2;
  Chains chains{Draws(Layout(population).size, std::max<std::size_t>(least_rounds, 2 * records_kept)),
                Draws(population.records() * population.dimensions(), records_kept)};
  chains.lags.resize(population.records());

  // Progress is reckoned against the rounds that now seem needed, so it goes back when that grows.
  std::int64_t wanted = least_rounds;
  // A small population's posterior can have a long tail, and chains that have not yet found it seem to converge sooner.
  if (population.subjects() < mcmc::many_subjects && !sampling.is_rough)
    wanted = std::max(wanted, std::min(few_subjects_rounds, sampling.most_rounds));
  double expected = static_cast<double>(std::max(wanted, 4 * usual_warm_up));
  const auto share_done = [&] {
    return static_cast<double>(usual_warm_up + chains.rounds) / (static_cast<double>(usual_warm_up) + expected + 2);
  };
  mcmc::Kernel state(population);
  state.warm_up(part_of(sampling.progress, 0, share_done()));
  std::int64_t patience = sampling.most_rounds;  // for subjects that lag
  const auto pass_through = [&](Snapshot& snapshot) {
    snapshot(chains.rounds, wanted, expected, patience);
    chains.population.pass_through(snapshot);
    chains.records.pass_through(snapshot);
    state.pass_through(snapshot);
  };
  if (Snapshot saved = sampling.checkpoint.load(); saved.has_more()) pass_through(saved);
  auto next_save = Clock::now() + sampling.checkpoint.interval;
  for (;;) {
    while (chains.rounds < wanted) {
      state.advance();
      chains.population.offer(state.quantities());
      chains.records.offer(state.record_logits());
      ++chains.rounds;
      if (const auto began = Clock::now(); sampling.checkpoint.write && began >= next_save) {
        Snapshot snapshot;
        pass_through(snapshot);
        sampling.checkpoint.save(snapshot);
        next_save = began + std::max(sampling.checkpoint.interval, 50 * (Clock::now() - began));
      }
      if (sampling.progress) sampling.progress(share_done());
    }
    const auto quantities = chains.population.convergence();
    chains.convergence = worst_reported(quantities, chains.population, sampling);
    const double lacking = shortfall(chains.convergence) / (sampling.is_rough ? 4 : 1);
    if (sampling.is_rough && (lacking < 1 || chains.rounds >= sampling.most_rounds)) return chains;
    if (chains.convergence.reached()) patience = std::min(patience, 2 * chains.rounds);
    const auto records = sampling.is_rough ? std::vector<Convergence>() : chains.records.convergence();
    for (std::size_t record = 0, size = population.dimensions(); record < records.size() / size; ++record)
      chains.lags[record] = !worst_of(std::span(records).subspan(record * size, size)).reached();
    const bool any_lags = std::ranges::count(chains.lags, true) > 0;
    if (chains.rounds >= sampling.most_rounds) return chains;
    if (chains.convergence.reached() && (!any_lags || chains.rounds >= patience)) return chains;
    state.hurry(quantities, records);

    const auto rounds = static_cast<double>(chains.rounds);
    const double factor = 1.1 * lacking;
    expected = rounds * std::clamp(factor, 1.2, 20.0);
    wanted = std::min(sampling.most_rounds, static_cast<std::int64_t>(rounds * std::clamp(factor, 1.2, 2.0)) + 1);
  }
}

}  // namespace relata::inference

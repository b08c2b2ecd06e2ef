#include "inference/mcmc/kernel.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "inference/empirical_bayes.hpp"
#include "support/interrupt.hpp"

namespace relata::inference::mcmc {

Kernel::Kernel(const Population& population)
    : record_count_(population.records()),
      records_(population.records_by_subject()),
      random_(population.seed, 0, "population"),
      prior_(population),
      tried_(prior_),
      proposal_(prior_.layout, records_.size()),
      powers_(prior_.layout.dimensions, 1),
      walk_length_(static_cast<double>(prior_.layout.size)) {
  strides_.fill(std::vector(prior_.layout.size, 1 / std::sqrt(records_.size())));
  const Layout& layout = prior_.layout;
  for (std::size_t axis = 0; axis < layout.dimensions; ++axis) {
    quantities_of_.push_back({Layout::mu(axis)});
    for (std::size_t group = 0; group < layout.groups; ++group)
      quantities_of_.back().push_back(layout.log_sigma(axis, group));
  }
  for (std::size_t index = 0; index < population.slopes.size(); ++index)
    quantities_of_[population.slopes[index].axis].push_back(layout.slope(index));
  std::vector<std::size_t> everyone(population.records());
  std::iota(everyone.begin(), everyone.end(), 0);
  EmpiricalBayes estimate(population, everyone, Effort::moderate());

  const auto count = static_cast<int>(Surrogate(layout.dimensions).capacity());
  subjects_ = parallel_map(std::ssize(records_), [&](std::int64_t index) {
    std::vector<std::vector<ImportanceSampler::Draw>> plausible;
    for (const auto record : records_[index]) {
      Normal wider = estimate.distribution.of(population, record);
      for (std::size_t axis = 0; axis < layout.dimensions; ++axis)
        wider.variance[axis] += std::pow(population.priors[axis].spread, 2);
      plausible.push_back(estimate.samplers[record].resample(wider, count));
    }
    return SubjectChains(population, records_[index], plausible, estimate.distribution.centre.mean);
  });
  for (const auto& subject : subjects_) logits_.push_back(&subject.logits());

  // The chains start well apart, so that R-hat can show whether they meet.
  Vector start(layout.size);
  for (std::size_t axis = 0; axis < layout.dimensions; ++axis) {
    start[Layout::mu(axis)] =
        all(estimate.distribution.centre.mean[axis]) + all(population.priors[axis].spread) * normal(random_);
    for (std::size_t group = 0; group < layout.groups; ++group) {
      start[layout.log_sigma(axis, group)] =
          all(std::log(estimate.distribution.centre.variance[axis]) / 2) + normal(random_) / 2;
    }
    if (layout.has_tau) start[layout.log_tau(axis)] = start[layout.log_sigma(axis)] - 1;
  }

  prior_.move_to(start);
}

// Threads change no result: each subject has its own random stream, and the sum is taken in order.
template <class Work>
PerChain Kernel::sum_over_subjects(Work work) {
  PerChain sum{};
  if (worth_threads_) {
    parallel_in_order(
        std::ssize(subjects_), [&](std::int64_t index) { return work(subjects_[index]); },
        [&](std::int64_t, PerChain part) { sum += part; });
  } else {
    for (auto& subject : subjects_) sum += work(subject);
  }
  return sum;
}

void Kernel::adapt(std::int64_t memory) {
  constexpr std::size_t sampled = 12;
  std::vector<const Surrogate*> sample;
  const std::size_t count = std::min(sampled, subjects_.size());
  while (sample.size() < count) sample.push_back(&subjects_[sample.size() * subjects_.size() / count].surrogate());
  powers_ = best_powers(sample, powers_);
  sum_over_subjects([&](SubjectChains& subject) {
    subject.adapt(powers_, memory);
    return PerChain{};
  });
}

// The windows double, until the chains have roamed enough in one to show the posterior's shape.
void Kernel::warm_up(const Progress& progress) {
  using Clock = std::chrono::steady_clock;
  constexpr auto long_round = std::chrono::milliseconds(3);
  constexpr std::int64_t first_window = 24;
  constexpr std::int64_t usual_window = 192;
  constexpr std::int64_t last_window = 1536;
  constexpr double enough_draws = 60;  // effective ones
  constexpr double slow_rounds_per_draw = 8;
  adapt(first_window);
  auto quickest = Clock::duration::max();
  double done = 0;
  for (std::int64_t window = first_window; window <= last_window; window *= 2) {
    Draws seen(prior_.layout.size, window);
    Draws records_seen(record_count_ * prior_.layout.dimensions, usual_window);
    for (std::int64_t round = 0; round < window; ++round) {
      const auto began = Clock::now();
      advance();
      quickest = std::min(quickest, Clock::now() - began);
      worth_threads_ = quickest > long_round;
      proposal_.remember(prior_.at());
      seen.offer(quantities());
      if (is_slow_) records_seen.offer(record_logits());
      if (progress) progress(done += (1 - done) / usual_window);
    }
    adapt(2 * window);
    proposal_.adapt();
    if (window < usual_window) continue;
    const auto found = seen.convergence();
    hurry(found, is_slow_ ? records_seen.convergence() : std::vector<Convergence>());
    const double least = std::ranges::min(found, {}, &Convergence::bulk_ess).bulk_ess;
    if (least >= enough_draws) break;
    if (is_slow_ || subjects_.size() < many_subjects) continue;
    is_slow_ = least * slow_rounds_per_draw < static_cast<double>(window);
    if (is_slow_) window /= 2;  // With more moves in a round, as many rounds may do.
  }
  warming_up_ = false;
  for (auto& subject : subjects_) subject.end_warm_up();
}

// Of the move that the subjects have just tried.
Mask Kernel::confirm(const Vector& quantities, PerChain log_ratio) {
  const Mask taken = accept(log_ratio, random_);
  for (auto& subject : subjects_) subject.commit(taken);
  Vector at = prior_.at();
  take(taken, quantities, at);
  prior_.move_to(at);
  return taken;
}

void Kernel::walk_on_surrogates() {
  constexpr double longest_walk = 24;  // steps, which then cost as much as the rest of a round
  Vector at = prior_.at();
  Vector to = at;
  PerChain log_density = prior_.log_density();
  // Short walks get through where the surrogates are poor.
  for (auto steps = static_cast<int>(1 + 2 * walk_length_ * random_.uniform()); steps > 0; --steps) {
    PerChain log_ratio = proposal_.propose(at, to, random_);
    tried_.move_to(to);
    log_ratio += SubjectChains::carry(subjects_, tried_);
    const Mask taken = accept(log_ratio + tried_.log_density() - log_density, random_);
    take(taken, to, at);
    log_density = taken ? tried_.log_density() : log_density;
    for (auto& subject : subjects_) subject.keep(taken);
    if (warming_up_) proposal_.learn(taken);
  }
  const Mask taken = confirm(at, sum_over_subjects([](SubjectChains& subject) { return subject.surprise(); }));
  if (!warming_up_) return;
  tune(walk_length_, taken, 0.35, 0.1);
  walk_length_ = std::clamp(walk_length_, 2.0, longest_walk);
}

void Kernel::shift_one(Centring centring) {
  Vector to = prior_.at();
  const std::size_t index = proposal_.pick(random_);
  double& stride = strides_.at(static_cast<std::size_t>(centring))[index];
  const PerChain step = all(stride) * exp(normal(random_) / 2) * normal(random_);
  to[index] += step;
  if (is_slow_) proposal_.follow(index, step, to);
  tried_.move_to(to);
  const PerChain gain =
      sum_over_subjects([&](SubjectChains& subject) { return subject.shift(prior_, tried_, index, centring); });
  const Mask taken = confirm(to, gain + tried_.log_density() - prior_.log_density());
  if (warming_up_) tune(stride, taken, 0.4, 0.5);
}

void Kernel::move_ensembles(std::size_t axis) {
  constexpr std::size_t steps_per_quantity = 24;
  const auto& moved = quantities_of_[axis];
  const Anchor anchor(prior_, moved, random_);
  tried_.move_to(anchor.at());
  sum_over_subjects([&](SubjectChains& subject) {
    subject.spread_along(axis, tried_);
    return PerChain{};
  });

  const auto log_density_at = [&](const Vector& quantities) {
    tried_.move_to(quantities);
    PerChain sum = tried_.log_density();
    for (auto& subject : subjects_) sum += subject.log_marginal(tried_);
    return sum;
  };
  Vector at = prior_.at();
  PerChain log_density = log_density_at(at);
  for (std::size_t step = 0; step < steps_per_quantity * moved.size(); ++step) {
    Vector to = at;
    proposal_.step(moved[step % moved.size()], to, random_);
    const PerChain tried = log_density_at(to);
    const Mask taken = accept(tried - log_density, random_) & anchor.allows(to);
    take(taken, to, at);
    log_density = taken ? tried : log_density;
  }
  prior_.move_to(at);
  for (auto& subject : subjects_) subject.gather(prior_);
}

void Kernel::advance() {
  throw_if_interrupted();
  prior_.move_to(prior_.drawn_given(records_, logits_, random_));
  sum_over_subjects([&](SubjectChains& subject) {
    for (int move = 0; move < subject.moves_per_round; ++move) subject.advance(prior_, is_slow_);
    return PerChain{};
  });
  walk_on_surrogates();
  shift_one(Centring::none);
  if (!is_slow_) return;
  shift_one(Centring::partial);
  shift_one(Centring::partial);
  const std::size_t index = proposal_.pick(random_);
  for (std::size_t axis = 0; axis < quantities_of_.size(); ++axis) {
    if (std::ranges::count(quantities_of_[axis], index) > 0) move_ensembles(axis);
  }
}

// A slow population slows all its subjects, so each is measured against the median one.
void Kernel::hurry(std::span<const Convergence> population, std::span<const Convergence> records) {
  constexpr double tolerated_slowness = 3;
  constexpr double most_moves = 12;
  proposal_.favour_slow(population);
  if (records.empty()) return;
  const std::size_t size = prior_.layout.dimensions;
  std::vector<double> slowness(records_.size());
  for (std::size_t axis = 0; axis < size; ++axis) {
    std::vector<double> ess;
    while (ess.size() < record_count_) ess.push_back(records[ess.size() * size + axis].bulk_ess);
    const double usual = quantile(ess, 0.5);
    for (std::size_t index = 0; index < records_.size(); ++index) {
      for (const auto record : records_[index]) slowness[index] = std::fmax(slowness[index], usual / ess[record]);
    }
  }
  // A subject that was quick only because it had more moves keeps some of them.
  for (std::size_t index = 0; index < records_.size(); ++index) {
    int& moves = subjects_[index].moves_per_round;
    moves = static_cast<int>(std::clamp(std::sqrt(moves) * slowness[index] / tolerated_slowness, 1.0, most_moves));
  }
}

void Kernel::pass_through(Snapshot& state) {
  Vector at = prior_.at();
  state(random_, at);
  prior_.move_to(at);
  proposal_.pass_through(state);
  for (auto& subject : subjects_) subject.pass_through(state);
}

std::vector<float> Kernel::record_logits() const {
  const std::size_t size = prior_.layout.dimensions;
  std::vector<float> values(record_count_ * size * chain_count);
  for (std::size_t index = 0; index < records_.size(); ++index) {
    for (std::size_t place = 0; place < records_[index].size(); ++place) {
      std::memcpy(&values[records_[index][place] * size * chain_count], &(*logits_[index])[place * size],
                  size * sizeof(PerChain));
    }
  }
  return values;
}

}  // namespace relata::inference::mcmc

#include "inference/mcmc/population_proposal.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace relata::inference::mcmc {
namespace {

constexpr double tail_degrees = 6;
constexpr double single_share = 0.3;
constexpr double independence_share = 0.25;
constexpr double close_correlation = 0.75;

// The mean and covariance of the draws, over all chains.
std::pair<std::vector<double>, std::vector<double>> moments(std::span<const Vector> draws) {
  const std::size_t size = draws.front().size();
  const auto count = static_cast<double>(draws.size() * chain_count);
  std::vector<double> mean(size);
  std::vector<double> covariance(size * size);
  for (std::size_t row = 0; row < size; ++row) {
    for (const Vector& draw : draws) {
      for (std::size_t chain = 0; chain < chain_count; ++chain) mean[row] += draw[row][chain] / count;
    }
    for (std::size_t column = 0; column <= row; ++column) {
      PerChain sum{};
      for (const Vector& draw : draws) sum += (draw[row] - all(mean[row])) * (draw[column] - all(mean[column]));
      for (std::size_t chain = 0; chain < chain_count; ++chain) covariance[row * size + column] += sum[chain] / count;
    }
    covariance[row * size + row] *=
        1 + static_cast<double>(size) / count;  // since few draws understate some directions
  }
  return {mean, covariance};
}

}  // namespace

PopulationProposal::PopulationProposal(const Layout& layout, std::size_t subjects)
    : layout_(layout),
      spreads_(layout.size, 1 / std::sqrt(subjects)),
      weights_(layout.size, 1),
      ridges_(layout.size * layout.size),
      noise_(layout.size) {}

void PopulationProposal::remember(const Vector& quantities) { past_.push_back(quantities); }

// A ridge between two means, such as those of rate and beta, is straight in their positions.
Vector PopulationProposal::straightened(Vector quantities) const {
  for (std::size_t axis = 0; axis < layout_.dimensions; ++axis) quantities[axis] = logistic(quantities[axis]);
  return quantities;
}

void PopulationProposal::adapt() {
  std::vector<Vector> recent(past_.begin() + std::ssize(past_) / 4, past_.end());
  const auto covariance = moments(recent).second;
  for (std::size_t index = 0; index < layout_.size; ++index)
    spreads_[index] = std::sqrt(covariance[index * (layout_.size + 1)]);
  for (std::size_t index = 0; index < layout_.size; ++index) {
    for (std::size_t other = 0; other < layout_.size; ++other) {
      const double shared = covariance[std::max(index, other) * layout_.size + std::min(index, other)];
      const bool is_close = other != index && std::abs(shared) > close_correlation * spreads_[index] * spreads_[other];
      ridges_[index * layout_.size + other] = is_close ? shared / (spreads_[index] * spreads_[index]) : 0;
    }
  }
  for (Vector& draw : recent) draw = straightened(draw);
  std::tie(centre_, cholesky_) = moments(recent);
  cholesky_in_place(cholesky_, layout_.size);
}

// An adaptive scan (Latuszynski, Roberts and Rosenthal 2013, doi 10.1214/11-AAP806). A quantity that was quick only
// because it was favoured keeps some of its weight.
void PopulationProposal::favour_slow(std::span<const Convergence> quantities) {
  std::vector<double> ess;
  for (const auto& each : quantities) ess.push_back(std::fmin(each.bulk_ess, each.tail_ess));
  const double least = std::ranges::min(ess);
  for (std::size_t index = 0; index < weights_.size(); ++index)
    weights_[index] = std::sqrt(weights_[index]) * std::fmax(least / ess[index], 0.05);
}

std::size_t PopulationProposal::pick(Random& random) const {
  double left = random.uniform() * std::reduce(weights_.begin(), weights_.end());
  std::size_t index = 0;
  while (index + 1 < weights_.size() && (left -= weights_[index]) >= 0) ++index;
  return index;
}

// Student's t, without its constant.
PerChain PopulationProposal::log_density(const Vector& straight) const {
  const std::size_t size = layout_.size;
  Vector scores(size);
  PerChain squares{};
  for (std::size_t row = 0; row < size; ++row) {
    PerChain rest = straight[row] - all(centre_[row]);
    for (std::size_t column = 0; column < row; ++column) rest -= all(cholesky_[row * size + column]) * scores[column];
    scores[row] = rest / all(cholesky_[row * size + row]);
    squares += scores[row] * scores[row];
  }
  return log(1 + squares / all(tail_degrees)) * all(-(tail_degrees + static_cast<double>(size)) / 2);
}

PerChain PopulationProposal::propose(const Vector& from, Vector& to, Random& random) {
  const std::size_t size = layout_.size;
  const double kind = cholesky_.empty() ? 0 : random.uniform();
  latest_ = kind < single_share ? Kind::single : kind < single_share + independence_share ? Kind::leap : Kind::walk;
  if (latest_ == Kind::single) {
    to = from;
    step(pick(random), to, random);
    return PerChain{};
  }

  const bool leaps = latest_ == Kind::leap;
  const Vector here = straightened(from);
  const PerChain stretch =
      leaps ? sqrt(each([&](std::size_t) { return tail_degrees / chi_squared(random, tail_degrees); })) : all(stride_);
  for (std::size_t row = 0; row < size; ++row) {
    noise_[row] = stretch * normal(random);
    to[row] = leaps ? all(centre_[row]) : here[row];
    for (std::size_t column = 0; column <= row; ++column)
      to[row] += all(cholesky_[row * size + column]) * noise_[column];
  }
  PerChain log_ratio = leaps ? log_density(here) - log_density(to) : PerChain{};
  for (std::size_t axis = 0; axis < layout_.dimensions; ++axis) {
    const Mask inside = (to[axis] > 0) & (to[axis] < 1);
    const PerChain position = inside ? to[axis] : here[axis];
    log_ratio += inside ? log(here[axis] * (1 - here[axis]) / (position * (1 - position))) : all(-1e30);
    to[axis] = log(position / (1 - position));
  }
  return log_ratio;
}

void PopulationProposal::step(std::size_t index, Vector& at, Random& random) const {
  constexpr double farthest_pivot = 2.5;
  const PerChain before = at[index];
  // Steps of many sizes get along a tail that the warm-up did not see.
  at[index] += all(1.5 * spreads_[index]) * exp(normal(random)) * normal(random);
  if (!layout_.is_log_sigma(index) || random.uniform() < 0.5) return;
  // The data may fix only one tail of the population, so half the time the spread turns about a standard score
  // there.
  const PerChain pivot = all(farthest_pivot * (2 * random.uniform() - 1));
  at[Layout::mu(index % layout_.dimensions)] -= pivot * (exp(at[index]) - exp(before));
}

void PopulationProposal::follow(std::size_t index, PerChain step, Vector& at) const {
  for (std::size_t other = 0; other < at.size(); ++other) at[other] += step * all(ridges_[index * at.size() + other]);
}

void PopulationProposal::learn(Mask taken) {
  if (latest_ == Kind::walk) tune(stride_, taken, 0.25, 0.05);
}

}  // namespace relata::inference::mcmc

#include "inference/mcmc/mixture_proposal.hpp"

#include <algorithm>
#include <array>

namespace relata::inference::mcmc {
namespace {

constexpr std::size_t most_components = 6;
constexpr double prior_weight = 0.1;

}  // namespace

MixtureProposal::MixtureProposal(std::size_t size)
    : size_(size),
      seen_(size, 128),
      prior_{.mean = std::vector<float>(size), .cholesky = std::vector<float>(size * size)} {
  for (std::size_t row = 0; row < size; ++row) prior_.cholesky[row * (size + 1)] = 1;
  components_ = {prior_};
}

MixtureProposal::Component MixtureProposal::Component::fitted(std::span<const Vector> draws,
                                                              std::span<const PerChain> shares) {
  constexpr double least_variance = 0.01;  // of one draw more, which keeps a component from closing on a point
  const std::size_t size = draws.front().size();
  PerChain count{};
  Vector sums(size);
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    count += shares[draw];
    for (std::size_t row = 0; row < size; ++row) sums[row] += shares[draw] * draws[draw][row];
  }
  Component made{.weight = total(count) + 1e-3};
  for (const PerChain sum : sums) made.mean.push_back(static_cast<float>(total(sum) / made.weight));

  Vector products(size * size);
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    for (std::size_t row = 0; row < size; ++row) {
      sums[row] = draws[draw][row] - made.mean[row];
      const PerChain weighted = shares[draw] * sums[row];
      for (std::size_t column = 0; column <= row; ++column) products[row * size + column] += weighted * sums[column];
    }
  }
  std::vector<double> covariance;
  for (const PerChain product : products) covariance.push_back(total(product) / made.weight);
  for (std::size_t row = 0; row < size; ++row) {
    double& variance = covariance[row * (size + 1)];  // Few draws understate some directions.
    variance += (variance * static_cast<double>(size) + least_variance) / made.weight;
  }
  cholesky_in_place(covariance, size);
  for (const double cell : covariance) made.cholesky.push_back(static_cast<float>(cell));
  for (std::size_t row = 0; row < size; ++row) made.log_normalizer -= std::log(made.cholesky[row * (size + 1)]);
  return made;
}

PerChain MixtureProposal::Component::log_density(const Vector& scores) const {
  const std::size_t size = mean.size();
  thread_local Vector whitened;
  whitened.resize(size);
  PerChain squares{};
  for (std::size_t row = 0; row < size; ++row) {
    PerChain rest = scores[row] - mean[row];
    for (std::size_t column = 0; column < row; ++column) rest -= cholesky[row * size + column] * whitened[column];
    whitened[row] = rest * (1 / cholesky[row * (size + 1)]);
    squares += whitened[row] * whitened[row];
  }
  return log_normalizer - squares / 2;
}

PerChain MixtureProposal::log_density(const Vector& scores, std::span<PerChain> shares) const {
  shares = shares.first(components_.size());
  PerChain most = all(-1e30);
  for (std::size_t index = 0; index < shares.size(); ++index)
    most = max(most, shares[index] = components_[index].log_density(scores));
  PerChain sum{};
  for (std::size_t index = 0; index < shares.size(); ++index)
    sum += shares[index] = all(components_[index].weight) * exp(max(shares[index] - most, all(-40)));
  for (PerChain& share : shares) share /= sum;
  return most + log(sum);
}

void MixtureProposal::adapt() {
  constexpr int iterations = 16;
  constexpr std::size_t draws_per_score = 12;  // that a component needs
  const std::size_t length = seen_.length();
  const std::size_t count = std::min(most_components, length * chain_count / (draws_per_score * size_));
  if (count == 0) return;
  std::vector draws(length, Vector(size_));
  for (std::size_t row = 0; row < size_; ++row) {
    const auto values = seen_.of(row);
    for (std::size_t draw = 0; draw < length; ++draw)
      draws[draw][row] = each([&](std::size_t chain) { return values[chain * length + draw]; });
  }

  // The components start alike, but each at a draw of its own.
  std::vector shares(count, Vector(length, all(1)));
  components_.assign(count, Component::fitted(draws, shares.front()));
  for (std::size_t index = 0; index < count; ++index) {
    const Vector& centre = draws[length - 1 - index * length / count];
    for (std::size_t row = 0; row < size_; ++row) components_[index].mean[row] = centre[row][index % chain_count];
  }
  for (int iteration = 0; iteration < iterations; ++iteration) {
    for (std::size_t draw = 0; draw < length; ++draw) {
      std::array<PerChain, most_components> of_draw{};
      log_density(draws[draw], of_draw);
      for (std::size_t index = 0; index < count; ++index) shares[index][draw] = of_draw.at(index);
    }
    for (std::size_t index = 0; index < count; ++index) components_[index] = Component::fitted(draws, shares[index]);
  }

  // A mode that was seldom seen is tried as often as any.
  for (Component& component : components_) component.weight = (1 - prior_weight) / static_cast<double>(count);
  components_.push_back(prior_);
  components_.back().weight = prior_weight;
}

void MixtureProposal::propose(Vector& scores, Random& random) const {
  for (PerChain& score : scores) score = normal(random);
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    const auto* picked = components_.data();
    for (double left = random.uniform(); picked != &components_.back() && (left -= picked->weight) >= 0;) ++picked;
    for (auto row = size_; row-- > 0;) {
      float score = picked->mean[row];
      for (std::size_t column = 0; column <= row; ++column)
        score += picked->cholesky[row * size_ + column] * scores[column][chain];
      scores[row][chain] = score;
    }
  }
}

PerChain MixtureProposal::log_ratio(const Vector& scores) const {
  std::array<PerChain, most_components + 1> shares{};
  return prior_.log_density(scores) - log_density(scores, shares);
}

}  // namespace relata::inference::mcmc

#include "inference/mcmc/ensemble.hpp"

#include <algorithm>

namespace relata::inference::mcmc {

Anchor::Anchor(const PopulationPrior& prior, std::span<const std::size_t> moved, Random& random)
    : at_(prior.at()), reach_(at_.size()) {
  constexpr double log_sigma_reach = 1.6;
  const Layout& layout = prior.layout;
  const auto draw = [&](std::size_t index, PerChain reach) {
    reach_[index] = reach;
    at_[index] += reach * each([&](std::size_t) { return 2 * random.uniform() - 1; });
    return at_[index];
  };
  PerChain precision{};  // the greatest of any group
  for (const auto index : moved) {
    if (layout.is_log_sigma(index)) precision = max(precision, exp(-2 * draw(index, all(log_sigma_reach))));
  }
  // Together, the mean and the slopes take a subject about one of the anchor's sigmas away.
  const PerChain reach = 2 / sqrt(precision * static_cast<float>(moved.size() - layout.groups));
  for (const auto index : moved) {
    if (!layout.is_log_sigma(index)) draw(index, reach);
  }
}

Mask Anchor::allows(const Vector& quantities) const {
  Mask inside = ~Mask{};
  for (std::size_t index = 0; index < at_.size(); ++index)
    inside &= max(quantities[index] - at_[index], at_[index] - quantities[index]) <= reach_[index];
  return inside;
}

Ensemble::Ensemble(std::vector<std::size_t> records, std::size_t dimensions)
    : records_(std::move(records)),
      dimensions_(dimensions),
      own_(records_.size()),
      expected_(records_.size() * dimensions) {}

std::pair<PerChain, PerChain> Ensemble::deviation_from(const PopulationPrior& prior) {
  prior.expect(records_, expected_.data());
  const auto of = [&](std::size_t record) { return own_[record] - expected_[record * dimensions_ + axis_]; };
  PerChain mean{};
  PerChain squares{};
  for (std::size_t record = 0; record < own_.size(); ++record) mean += of(record) / static_cast<float>(own_.size());
  for (std::size_t record = 0; record < own_.size(); ++record) squares += (of(record) - mean) * (of(record) - mean);
  return {mean, squares};
}

// The places are evenly spaced quantiles of sinh(bend * logistic variate): close enough for the least sigma that the
// anchor allows, and reaching far enough for the greatest.
void Ensemble::spread(const PopulationPrior& anchor, const Vector& logits, std::size_t axis) {
  constexpr double bend = 0.8;
  constexpr float breadth = 2;  // in the anchor's standard deviations
  axis_ = axis;
  for (std::size_t record = 0; record < own_.size(); ++record) own_[record] = logits[record * dimensions_ + axis];
  log_normalizer_ = anchor.log_normalizer(records_);
  const PerChain scale = breadth / sqrt(anchor.between(axis, records_) * static_cast<float>(own_.size()));
  const PerChain own = deviation_from(anchor).first / scale;
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    const double first = logistic(std::clamp(std::asinh(own[chain]) / bend, -20.0, 20.0));
    for (std::size_t place = 0; place < size; ++place) {
      const double level = std::clamp(std::fmod(first + static_cast<double>(place) / size, 1), 1e-12, 1 - 1e-12);
      const double growth = std::pow(level / (1 - level), bend);
      shifts_[place][chain] =
          place == 0 ? 0 : static_cast<float>((growth - 1 / growth) / 2 - own[chain]) * scale[chain];
      log_weights_[place][chain] = std::log(static_cast<float>((growth + 1 / growth) / (8 * level * (1 - level))));
    }
  }
}

void Ensemble::weigh(std::span<const PerChain> log_likelihoods) {
  for (std::size_t place = 0; place < size; ++place) log_weights_[place] += log_likelihoods[place];
}

PerChain Ensemble::log_marginal(const PopulationPrior& prior) {
  const auto [mean, squares] = deviation_from(prior);
  const PerChain precision = prior.between(axis_, records_) * static_cast<float>(own_.size());
  PerChain most = all(-1e30);
  for (std::size_t place = 0; place < size; ++place) {
    shares_[place] = log_weights_[place] - precision / 2 * (mean + shifts_[place]) * (mean + shifts_[place]);
    most = max(most, shares_[place]);
  }
  PerChain sum{};
  for (PerChain& share : shares_) sum += share = exp(max(share - most, all(-60)));
  for (PerChain& share : shares_) share /= sum;
  return most + log(sum) - prior.within(axis_) * squares / 2 + (prior.log_normalizer(records_) - log_normalizer_);
}

Ensemble::Picks Ensemble::pick(const PopulationPrior& prior, Random& random) {
  log_marginal(prior);
  Picks picks{};  // The subject's own place takes what rounding leaves over.
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    double left = random.uniform();
    for (std::size_t place = 1; place < size && picks[chain] == 0; ++place) {
      if ((left -= shares_[place][chain]) < 0) picks[chain] = place;
    }
  }
  return picks;
}

}  // namespace relata::inference::mcmc

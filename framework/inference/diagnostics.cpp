#include "inference/diagnostics.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <vector>

#include "inference/statistics.hpp"
#include "support/distributions.hpp"

namespace relata::inference {
namespace {

using HalfChains = Eigen::ArrayXXd;  // a column for each half of a chain

// Ties share their mean rank.
HalfChains normal_scores(const HalfChains& draws) {
  std::vector<std::pair<double, Eigen::Index>> sorted;
  for (Eigen::Index index = 0; index < draws.size(); ++index) sorted.emplace_back(draws(index), index);
  std::ranges::sort(sorted, {}, &std::pair<double, Eigen::Index>::first);
  HalfChains scores(draws.rows(), draws.cols());
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end].first == sorted[begin].first) ++end;
    const double share =
        (static_cast<double>(begin + end + 1) / 2 - 0.375) / (static_cast<double>(sorted.size()) + 0.25);
    const double score = -normal_above(share);
    for (auto place = begin; place < end; ++place) scores(sorted[place].second) = score;
  }
  return scores;
}

class SplitChains {
 public:
  explicit SplitChains(HalfChains draws) : centred_(std::move(draws)), length_(static_cast<double>(centred_.rows())) {
    Mean means;
    for (Eigen::Index chain = 0; chain < centred_.cols(); ++chain) {
      const double mean = centred_.col(chain).mean();
      centred_.col(chain) -= mean;
      means.add(mean);
    }
    within_ = autocovariance(0) * length_ / (length_ - 1);
    overall_ = autocovariance(0) + std::pow(means.estimate().sem, 2) * static_cast<double>(centred_.cols());
  }

  [[nodiscard]] double rhat() const { return std::sqrt(overall_ / within_); }

  // Geyer's initial monotone sequence. A constant has no error, as when a quantile lies in a pile of draws at a bound.
  [[nodiscard]] double ess() const {
    const auto correlation = [&](Eigen::Index lag) {
      return lag == 0 ? 1 : 1 - (within_ - autocovariance(lag)) / overall_;
    };
    double time = -1;
    double ceiling = 2;
    for (Eigen::Index lag = 0; lag + 3 < centred_.rows(); lag += 2) {
      const double even = correlation(lag);
      const double pair = even + correlation(lag + 1);
      if (!(pair > 0)) {
        time += std::max(0.0, even);
        break;
      }
      ceiling = std::min(ceiling, pair);
      time += 2 * ceiling;
    }
    const auto count = static_cast<double>(centred_.size());
    return overall_ > 0 ? count / std::max(time, 1 / std::log10(count)) : count;
  }

 private:
  [[nodiscard]] double autocovariance(Eigen::Index lag) const {
    const Eigen::Index overlap = centred_.rows() - lag;
    double sum = 0;
    for (Eigen::Index chain = 0; chain < centred_.cols(); ++chain) {
      sum += (centred_.col(chain).head(overlap) * centred_.col(chain).tail(overlap)).sum();
    }
    return sum / static_cast<double>(centred_.size());
  }

  HalfChains centred_;
  double length_;
  double within_;
  double overall_;
};

}  // namespace

Convergence diagnose(std::span<const float> draws, std::size_t chains) {
  const auto halves = static_cast<Eigen::Index>(2 * chains);
  const HalfChains all =
      Eigen::Map<const Eigen::ArrayXXf>(draws.data(), std::ssize(draws) / halves, halves).cast<double>();
  const auto at = [&](double share) { return quantile({draws.begin(), draws.end()}, share); };
  const auto ess_below = [&](double share) { return SplitChains((all <= at(share)).cast<double>()).ess(); };
  const SplitChains bulk(normal_scores(all));
  const SplitChains folded(normal_scores((all - at(0.5)).abs()));
  return {std::max(bulk.rhat(), folded.rhat()), bulk.ess(), std::min(ess_below(0.05), ess_below(0.95))};
}

Convergence worst_of(std::span<const Convergence> all) {
  Convergence worst;
  for (const auto& [rhat, bulk_ess, tail_ess] : all)
    worst = {std::fmax(worst.rhat, rhat), std::fmin(worst.bulk_ess, bulk_ess), std::fmin(worst.tail_ess, tail_ess)};
  return worst;
}

double prior_sensitivity(std::span<const float> draws, std::span<const double> log_prior) {
  constexpr double power = 1.01;
  std::vector<std::pair<double, double>> sorted;  // each draw, and its weight under the raised prior
  const double top = std::ranges::max(log_prior);
  double total = 0;
  for (const float draw : draws) {
    total += sorted.emplace_back(draw, std::exp((power - 1) * (log_prior[sorted.size()] - top))).second;
  }
  std::ranges::sort(sorted);

  // The distance differs between the distribution functions from below and from above, and the larger counts.
  double farthest = 0;
  for (int direction = 0; direction < 2; ++direction, std::ranges::reverse(sorted)) {
    double divergence = 0;
    double bound = 0;
    double raised = 0;
    for (std::size_t count = 1; count < sorted.size(); ++count) {
      const double plain = static_cast<double>(count) / static_cast<double>(sorted.size());
      const double both = plain + (raised += sorted[count - 1].second / total);
      const double width = std::abs(sorted[count].first - sorted[count - 1].first);
      divergence += width * (plain * std::log2(2 * plain / both) + raised * std::log2(2 * raised / both));
      bound += width * both;
    }
    farthest = std::fmax(farthest, std::sqrt(divergence / bound));
  }
  return farthest / std::log2(power);
}

}  // namespace relata::inference

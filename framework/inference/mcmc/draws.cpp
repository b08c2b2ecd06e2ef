#include "inference/mcmc/draws.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace relata::inference {

void Draws::offer(std::span<const float> round) {
  if (offered_++ % stride_ != 0) return;
  if (values_.size() == 2 * least_ * width_) {
    for (std::size_t row = 1; row < least_; ++row)
      std::copy_n(&values_[2 * row * width_], width_, &values_[row * width_]);
    values_.resize(least_ * width_);
    stride_ *= 2;
  }
  values_.insert(values_.end(), round.begin(), round.end());
}

std::vector<float> Draws::of(std::size_t quantity) const {
  std::vector<float> draws;
  const std::size_t rows = length();
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    for (std::size_t row = 0; row < rows; ++row)
      draws.push_back(values_[row * width_ + quantity * chain_count + chain]);
  }
  return draws;
}

std::vector<Convergence> Draws::convergence() const {
  return parallel_map(static_cast<std::int64_t>(quantities()),
                      [&](std::int64_t quantity) { return diagnose(of(quantity), chain_count); });
}

}  // namespace relata::inference

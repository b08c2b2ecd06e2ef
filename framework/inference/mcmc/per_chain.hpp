// The four Markov chains are stepped together. A number has a lane for each, so that their arithmetic is one vector
// instruction, and an agent replays a subject for all four at once. Only the sampler's own files include this.
#pragma once

#include <Eigen/Core>
#include <bit>
#include <cstring>
#include <numbers>
#include <vector>

#include "inference/mcmc/draws.hpp"
#include "inference/statistics.hpp"

namespace relata::inference::mcmc {

using inference::logistic;

using PerChain = float __attribute__((vector_size(chain_count * sizeof(float))));
using Mask = decltype(PerChain{} < PerChain{});
using Bits = std::uint32_t __attribute__((vector_size(sizeof(PerChain))));
using Vector = std::vector<PerChain>;

inline PerChain all(double value) { return PerChain{} + static_cast<float>(value); }

template <class Make>
PerChain each(Make make) {
  PerChain made{};
  for (std::size_t chain = 0; chain < chain_count; ++chain) made[chain] = static_cast<float>(make(chain));
  return made;
}

inline PerChain log(PerChain value) {
  Eigen::Array<float, chain_count, 1> array;
  std::memcpy(array.data(), &value, sizeof value);
  array = array.log();
  std::memcpy(&value, array.data(), sizeof value);
  return value;
}
inline PerChain sqrt(PerChain value) {
  return PerChain{std::sqrt(value[0]), std::sqrt(value[1]), std::sqrt(value[2]), std::sqrt(value[3])};
}
inline double total(PerChain value) { return value[0] + value[1] + value[2] + value[3]; }
inline PerChain max(PerChain first, PerChain second) { return first > second ? first : second; }
inline PerChain clamp(PerChain value, float size) { return -max(-max(value, all(-size)), all(-size)); }

// Eigen's exponential would take a third of the sampler's time. With x = k ln 2 + r, it is 2^k times Pade's approximant
// of exp(r). That is kept as a fraction, so that a logistic needs no second division.
struct Exponential {
  explicit Exponential(PerChain x) {
    constexpr float rounder = 0x1.8p23F;  // Adding it leaves a whole number in the lowest bits.
    const PerChain shifted = x * std::numbers::log2e_v<float> + rounder;
    const PerChain r = x - (shifted - rounder) * std::numbers::ln2_v<float>;
    const PerChain even = 120 + 12 * r * r;
    const PerChain odd = r * (60 + r * r);
    above = std::bit_cast<PerChain>((std::bit_cast<Bits>(shifted) + 127) << 23) * (even + odd);
    below = even - odd;
  }

  PerChain above;
  PerChain below;
};

inline PerChain exp(PerChain value) {
  const auto [above, below] = Exponential(clamp(value, 80));
  return above / below;
}

inline PerChain logistic(PerChain logit) {
  const auto [above, below] = Exponential(-clamp(logit, 30));
  return below / (below + above);
}

inline PerChain normal(Random& random) {
  return each([&](std::size_t) { return standard_normal(random); });
}

// The Metropolis-Hastings rule. A ratio that is not a number is refused.
inline Mask accept(PerChain log_ratio, Random& random) {
  return log(each([&](std::size_t) { return random.uniform(); })) < log_ratio;
}

inline void take(Mask where, const Vector& from, Vector& into) {
  for (std::size_t index = 0; index < into.size(); ++index) into[index] = where ? from[index] : into[index];
}

inline std::vector<float> flattened(const Vector& vector) {
  std::vector<float> values(vector.size() * chain_count);
  std::memcpy(values.data(), vector.data(), values.size() * sizeof(float));
  return values;
}

inline double share(Mask mask) {
  double count = 0;
  for (std::size_t chain = 0; chain < chain_count; ++chain) count += mask[chain] != 0 ? 1 : 0;
  return count / chain_count;
}

// Robbins-Monro: makes a stride settle where the share `aim` of proposals is taken.
inline void tune(double& stride, Mask taken, double aim, double gain) {
  stride *= std::exp(gain * (share(taken) - aim));
}

}  // namespace relata::inference::mcmc

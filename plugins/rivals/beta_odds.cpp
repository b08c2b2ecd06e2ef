// For X ~ Beta(a, b) and Y ~ Beta(c, d), let h = B(a + c, b + d) / (B(a, b) B(c, d)). Adding 1 to b lowers P(X > Y) by
// h / b, and adding 1 to c lowers it by h / c. Doing both in turn takes it to 0, so it is the sum of those steps. They
// are all positive, which keeps the far tail accurate, and in the end each pair of steps is a quarter of the last.
#include "beta_odds.hpp"

#include <array>
#include <cmath>
#include <numbers>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beta_odds.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace beta_odds::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t most_lanes = 4;
using Tag = hn::CappedTag<double, most_lanes>;

// factor * exp(exponent), which may be far too small for a double.
struct Scaled {
  double factor;
  double exponent;
};

// h is a ratio of nine gamma functions. Each is G(z + 6) / (z (z + 1) ... (z + 5)), and from 7 on Stirling's series for
// G is exact to 1e-12.
HWY_INLINE Scaled first_h(double a, double b, double c, double d) {
  constexpr int shift = 6;
  constexpr std::array stirling{1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12};
  static constexpr std::array<double, 3 * most_lanes> powers{1, 1, 1, 1, -1, -1, -1, -1, -1};
  const std::array<double, powers.size()> arguments{a + c, b + d, a + b, c + d, a, b, c, d, a + b + c + d};
  std::array<double, powers.size()> rising;

  const Tag tag;
  const auto one = hn::Set(tag, 1);
  auto exponents = hn::Zero(tag);
  HWY_UNROLL(3)
  for (std::size_t at = 0; at < powers.size(); at += hn::Lanes(tag)) {
    const auto argument = hn::LoadU(tag, &arguments[at]);
    auto product = argument;
    HWY_UNROLL(shift)
    for (int step = 1; step < shift; ++step) product = hn::Mul(product, hn::Add(argument, hn::Set(tag, step)));
    hn::StoreU(product, tag, &rising[at]);

    const auto z = hn::Add(argument, hn::Set(tag, shift));
    const auto inverse = hn::Div(one, z);
    auto series = hn::Zero(tag);
    HWY_UNROLL(5)
    for (const double term : stirling) series = hn::MulAdd(series, hn::Mul(inverse, inverse), hn::Set(tag, term));
    const auto exponent = hn::MulAdd(hn::Sub(z, hn::Set(tag, 0.5)), hn::Log(tag, z), hn::Mul(series, inverse));
    exponents = hn::MulAdd(hn::LoadU(tag, &powers[at]), exponent, exponents);
  }
  // Of the series' terms log(2 pi) / 2 - z, all cancel but those of one gamma function at 6.
  const double above = rising[0] * rising[1] * rising[2] * rising[3];
  const double below = rising[4] * rising[5] * rising[6] * rising[7] * rising[8];
  return {below / (above * std::sqrt(2 * std::numbers::pi)), hn::GetLane(hn::SumOfLanes(tag, exponents)) + shift};
}

// The sum of the steps, in units of the first h. Each lane sums a stretch of them in units of its own first h.
HWY_INLINE double sum_of_steps(double first_a, double first_b, double first_c, double first_d) {
  constexpr double tolerance = 1e-8;
  constexpr int stretch = 6;
  const Tag tag;
  const auto one = hn::Set(tag, 1);
  const auto a = hn::Set(tag, first_a);
  const auto d = hn::Set(tag, first_d);
  double sum = 0;
  double h = 1;
  for (std::size_t done = 0; h > tolerance * sum; done += hn::Lanes(tag)) {
    const auto taken = hn::Mul(hn::Iota(tag, static_cast<double>(done)), hn::Set(tag, stretch));
    auto b = hn::Add(hn::Set(tag, first_b), taken);
    auto c = hn::Add(hn::Set(tag, first_c), taken);
    auto own_sum = hn::Zero(tag);
    auto own_h = one;
    for (int step = 0; step < stretch; ++step, b = hn::Add(b, one), c = hn::Add(c, one)) {
      const auto ab = hn::Add(a, b);
      const auto cd = hn::Add(c, d);
      const auto n = hn::Add(ab, cd);
      const auto cn = hn::Mul(c, n);
      const auto scale = hn::Div(one, hn::Mul(hn::Mul(b, cn), hn::Add(n, one)));
      const auto after_b = hn::Mul(ab, hn::Add(b, d));
      own_sum = hn::MulAdd(own_h, hn::Mul(hn::Mul(hn::Add(cn, after_b), hn::Add(n, one)), scale), own_sum);
      own_h = hn::Mul(own_h, hn::Mul(hn::Mul(after_b, hn::Mul(hn::Add(a, c), cd)), scale));
    }
    std::array<double, most_lanes> sums;
    std::array<double, most_lanes> falls;
    hn::StoreU(own_sum, tag, sums.data());
    hn::StoreU(own_h, tag, falls.data());
    HWY_UNROLL(most_lanes)
    for (std::size_t lane = 0; lane < hn::Lanes(tag); ++lane) {
      sum += h * sums[lane];
      h *= falls[lane];
    }
  }
  return sum;
}

// X must not have the higher mean, so that the chance is not near 1.
double log_odds_of_upset(double a, double b, double c, double d) {
  const auto [factor, exponent] = first_h(a, b, c, d);
  const double scaled_chance = factor * sum_of_steps(a, b, c, d);
  return exponent + std::log(scaled_chance / (1 - scaled_chance * std::exp(exponent)));
}

}  // namespace beta_odds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beta_odds {

HWY_EXPORT(log_odds_of_upset);

double log_odds_of_exceeding(Beta x, Beta y) {
  if (x.a == y.a && x.b == y.b) return 0;
  // Arithmetic and an index, because the processor cannot predict a branch on a random side.
  const int lower = x.a * y.b == y.a * x.b ? static_cast<int>(x.a > y.a) : static_cast<int>(x.a * y.b > y.a * x.b);
  const std::array a{x.a, y.a};
  const std::array b{x.b, y.b};
  return (1 - 2 * lower) * HWY_DYNAMIC_DISPATCH(log_odds_of_upset)(a[lower], b[lower], a[1 - lower], b[1 - lower]);
}

}  // namespace beta_odds
#endif

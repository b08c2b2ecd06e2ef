#include "fitting/choice_loss.hpp"

#include <algorithm>
#include <array>
#include <numeric>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fitting/choice_loss.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace relata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Adds the loss of `count` choices, a multiple of the vector's length.
template <bool lapses, class Tag>
HWY_INLINE void add_choices(Tag tag, const ChoiceRule& rule, const double* margins, const double* sides,
                            std::size_t count, ChoiceLoss& loss) {
  // Probabilities are multiplied before the logarithm is taken. This many of them, each 1e-18 or more, cannot
  // underflow.
  constexpr std::size_t factors = 16;
  const auto zero = hn::Zero(tag);
  const auto one = hn::Set(tag, 1);
  const auto beta = hn::Set(tag, rule.beta);
  const auto bias = hn::Set(tag, rule.bias);
  const auto floor = hn::Set(tag, rule.lapse / 2);
  const auto kept = hn::Set(tag, 1 - rule.lapse);
  const auto saturated = hn::Set(tag, 200);  // Beyond it, the exponential adds nothing but slow subnormal numbers.
  auto nll = zero;
  auto slope = zero;
  auto curvature = zero;
  std::array<double, factors * hn::MaxLanes(Tag())> tails;

  for (std::size_t at = 0; at < count;) {
    // The exponentials have a loop of their own: with the rest, too few fit in the processor at once to keep it busy.
    const auto length = std::min(count - at, factors * hn::Lanes(tag));
    for (std::size_t each = 0; each < length; each += hn::Lanes(tag)) {
      const auto size = hn::Abs(hn::MulAdd(beta, hn::LoadU(tag, margins + at + each), bias));
      hn::StoreU(hn::Exp(tag, hn::Neg(hn::Min(size, saturated))), tag, &tails[each]);
    }
    auto product = one;
    for (std::size_t each = 0; each < length; each += hn::Lanes(tag), at += hn::Lanes(tag)) {
      const auto side = hn::LoadU(tag, sides + at);
      const auto margin = hn::Mul(side, hn::LoadU(tag, margins + at));
      const auto odds = hn::MulAdd(beta, margin, hn::Mul(bias, side));
      const auto tail = hn::LoadU(tag, &tails[each]);
      const auto likelier = hn::Div(one, hn::Add(one, tail));
      const auto rarer = hn::Mul(tail, likelier);
      const auto against = hn::Lt(odds, zero);
      if constexpr (lapses) {
        product = hn::Mul(product, hn::MulAdd(kept, hn::IfThenElse(against, rarer, likelier), floor));
      } else {
        product = hn::Mul(product, likelier);
        nll = hn::Sub(nll, hn::Min(odds, zero));
        slope = hn::NegMulAdd(hn::IfThenElse(against, likelier, rarer), margin, slope);
        curvature = hn::MulAdd(hn::Mul(likelier, rarer), hn::Mul(margin, margin), curvature);
      }
    }
    nll = hn::Sub(nll, hn::Log(tag, product));
  }
  loss.nll += hn::GetLane(hn::SumOfLanes(tag, nll));
  loss.slope += hn::GetLane(hn::SumOfLanes(tag, slope));
  loss.curvature += hn::GetLane(hn::SumOfLanes(tag, curvature));
}

template <bool lapses>
ChoiceLoss all_choices(const ChoiceRule& rule, const double* margins, const double* sides, std::size_t count) {
  const hn::ScalableTag<double> vector;
  const std::size_t whole = count - count % hn::Lanes(vector);
  ChoiceLoss loss;
  add_choices<lapses>(vector, rule, margins, sides, whole, loss);
  add_choices<lapses>(hn::CappedTag<double, 1>(), rule, margins + whole, sides + whole, count - whole, loss);
  return loss;
}

ChoiceLoss loss_of(const ChoiceRule& rule, const double* margins, const double* sides, std::size_t count) {
  return rule.lapse > 2e-18 ? all_choices<true>(rule, margins, sides, count)
                            : all_choices<false>(rule, margins, sides, count);
}

}  // namespace relata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace relata {

HWY_EXPORT(loss_of);

ChoiceLoss choice_loss(const ChoiceRule& rule, std::span<const double> margins, std::span<const double> sides) {
  return HWY_DYNAMIC_DISPATCH(loss_of)(rule, margins.data(), sides.data(), margins.size());
}

// Newton's method, inside a bracket that it falls back on halving. The last step is not checked by another pass over
// the choices: the fall that it predicts is off by about that fall times the step's relative size.
double fit_beta(ChoiceRule& rule, Interval range, std::span<const double> margins, std::span<const double> sides,
                double to_beat) {
  constexpr double negligible = 1e-7;
  constexpr double share_of_gap = 2e-3;
  Interval bracket = range;
  bool tried_low = false;
  bool tried_high = false;
  rule.beta = std::clamp(rule.beta, range.low, range.high);
  for (;;) {
    const auto [nll, slope, curvature] = choice_loss(rule, margins, sides);
    const bool too_high = slope > 0;
    (too_high ? bracket.high : bracket.low) = rule.beta;
    (too_high ? tried_high : tried_low) = true;
    if (!(std::abs(slope) * (bracket.high - bracket.low) > negligible)) return nll;

    const double next = rule.beta - slope / curvature;
    if (next > bracket.low && next < bracket.high) {
      const double fall = slope * slope / curvature / 2;
      const double error = fall * std::abs(next - rule.beta) / std::min(next, rule.beta);
      rule.beta = next;
      if (error < negligible + share_of_gap * std::max(0.0, nll - fall - to_beat)) return nll - fall;
    } else {
      const double middle = std::midpoint(bracket.low, bracket.high);
      if (middle == bracket.low || middle == bracket.high) return nll;
      rule.beta = too_high ? (tried_low ? middle : range.low) : (tried_high ? middle : range.high);
    }
  }
}

}  // namespace relata
#endif

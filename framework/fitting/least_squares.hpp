// Minimising a sum of squares over the unit cube. Each residual shows a slope of its own, so this takes far fewer
// evaluations than a search that sees only their sum, and it follows narrow valleys, such as that of rate and beta.
#pragma once

#include "fitting/optimizer.hpp"

namespace relata {

// A point is bad, and avoided, if this throws an AgentFailure there or returns a number that is not finite.
using Residuals = std::function<std::vector<double>(std::span<const double>)>;

// The sum of squares, or bad_point.
double squares_or_bad(const Residuals& residuals, std::span<const double> point);

// Levenberg-Marquardt within bounds, for residuals that are in standard errors and may be a little noisy. It ends when
// the sum has twice fallen by less than the share `tolerance`. The result is never worse than the start.
Minimum descend_squares(const Residuals& residuals, const Point& start, double first_step, double tolerance);

}  // namespace relata

// Minimising a function over the unit cube, without derivatives.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "support/parallel.hpp"

namespace relata {

using Point = std::vector<double>;

// A point is bad, and avoided, if this throws an AgentFailure there or returns anything but a finite number.
using Objective = std::function<double(std::span<const double>)>;

inline constexpr double bad_point = std::numeric_limits<double>::infinity();

struct Minimum {
  Point point;
  double value = bad_point;  // stays so if every point tried was bad
};

// One local search.
struct Descent {
  double first_step = 0.1;
  double last_step = 1e-6;
};

struct Search {
  std::uint64_t seed = 1;
  int screened = 64;           // points spread over the cube and tried once each
  int starts = 4;              // descents, from the best of those that lie well apart
  std::vector<Point> guesses;  // screened with the others
  Descent descent;
  Progress progress;
};

// The objective's value, or bad_point.
double value_or_bad(const Objective& objective, std::span<const double> point);

// A Latin hypercube: on each axis, one point falls in each of `count` equal stretches. They come sorted.
std::vector<Point> spread_points(std::size_t dimensions, int count, std::uint64_t seed);

// The best points that have no better one near them, from which descents would mostly end in the same place.
std::vector<Point> best_apart(std::vector<Minimum> tried, int count, double near = 0.15);

// NLopt's BOBYQA. The result is never worse than the start.
Minimum descend(const Objective& objective, const Point& start, const Descent& descent = {});

// With no dimensions, the result is the one value that there is.
Minimum minimize(const Objective& objective, std::size_t dimensions, const Search& search = {});

}  // namespace relata

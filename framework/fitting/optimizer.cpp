#include "fitting/optimizer.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <numeric>

#include "agent/learner.hpp"
#include "support/interrupt.hpp"
#include "support/random.hpp"

namespace relata {
namespace {

constexpr int most_evaluations = 2000;

// NLopt's C interface is the same in every packaging of it, but no exception may pass through it.
struct Tracker {
  static double evaluate(unsigned dimensions, const double* at, double* /*gradient*/, void* self) {
    auto& tracker = *static_cast<Tracker*>(self);
    try {
      return tracker.value({at, dimensions});
    } catch (...) {
      tracker.error = std::current_exception();
      nlopt_force_stop(tracker.solver);
      return 0;
    }
  }

  double value(std::span<const double> point) {
    const double found = value_or_bad(objective, point);
    if (found < best.value) {
      best.value = found;
      best.point.assign(point.begin(), point.end());
    }
    if (found == bad_point) return worst + 1 + std::abs(worst) / 10;  // BOBYQA's quadratic model needs a finite value.
    worst = std::max(worst, found);
    return found;
  }

  const Objective& objective;
  nlopt_opt solver;
  Minimum best;
  double worst = 0;
  std::exception_ptr error;
};

}  // namespace

double value_or_bad(const Objective& objective, std::span<const double> point) {
  throw_if_interrupted();
  try {
    const double value = objective(point);
    return std::isfinite(value) ? value : bad_point;
  } catch (const AgentFailure&) {
    return bad_point;
  }
}

std::vector<Point> spread_points(std::size_t dimensions, int count, std::uint64_t seed) {
  std::vector<Point> points(count, Point(dimensions));
  std::vector<int> stretches(count);
  std::iota(stretches.begin(), stretches.end(), 0);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    Random random(seed, 0, "starts", axis);
    random.shuffle(std::span(stretches));
    for (int point = 0; point < count; ++point) points[point][axis] = (stretches[point] + random.uniform()) / count;
  }
  std::ranges::sort(points);  // An objective may start from what it found at the last point.
  return points;
}

std::vector<Point> best_apart(std::vector<Minimum> tried, int count, double near) {
  std::ranges::stable_sort(tried, {}, &Minimum::value);
  std::vector<Point> chosen;
  for (auto candidate = tried.begin(); candidate != tried.end(); ++candidate) {
    if (std::ssize(chosen) == count || candidate->value == bad_point) break;
    const auto is_near = [&](const Minimum& other) {
      return std::ranges::equal(candidate->point, other.point,
                                [&](double a, double b) { return std::abs(a - b) < near; });
    };
    if (std::none_of(tried.begin(), candidate, is_near)) chosen.push_back(candidate->point);
  }
  return chosen;
}

Minimum descend(const Objective& objective, const Point& start, const Descent& descent) {
  if (start.empty()) return {start, value_or_bad(objective, start)};
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> solver(nlopt_create(NLOPT_LN_BOBYQA, start.size()),
                                                                 nlopt_destroy);
  Tracker tracker{.objective = objective, .solver = solver.get(), .best = {.point = start}};
  // BOBYQA moves a start that lies within one step of a bound, so it may never try the start itself.
  const auto is_moved = [&](double at) { return at > 0 && at < 1 && std::min(at, 1 - at) <= descent.first_step; };
  if (std::ranges::any_of(start, is_moved)) tracker.value(start);

  nlopt_set_min_objective(solver.get(), Tracker::evaluate, &tracker);
  nlopt_set_lower_bounds1(solver.get(), 0);
  nlopt_set_upper_bounds1(solver.get(), 1);
  nlopt_set_initial_step1(solver.get(), descent.first_step);
  nlopt_set_xtol_abs1(solver.get(), descent.last_step);
  nlopt_set_maxeval(solver.get(), most_evaluations);
  Point point = start;
  double value = 0;
  const nlopt_result status = nlopt_optimize(solver.get(), point.data(), &value);
  if (tracker.error) std::rethrow_exception(tracker.error);
  if (status == NLOPT_INVALID_ARGS || status == NLOPT_OUT_OF_MEMORY) {
    throw Failure("NLopt could not search: {}", nlopt_result_to_string(status));
  }
  return tracker.best;
}

Minimum minimize(const Objective& objective, std::size_t dimensions, const Search& search) {
  if (dimensions == 0) return descend(objective, {});
  std::vector<Point> points = search.guesses;
  std::ranges::move(spread_points(dimensions, search.screened, search.seed), std::back_inserter(points));
  std::vector<Minimum> tried;
  const auto note = [&](Minimum found, double share) {
    tried.push_back(std::move(found));
    if (search.progress) search.progress(share);
  };
  constexpr double screening = 0.2;
  for (const Point& point : points) {
    note({point, value_or_bad(objective, point)}, screening * static_cast<double>(tried.size()) / points.size());
  }
  double descents = 0;
  for (const Point& start : best_apart(tried, search.starts)) {
    note(descend(objective, start, search.descent), std::lerp(screening, 1, ++descents / search.starts));
  }
  return std::ranges::min(tried, {}, &Minimum::value);
}

}  // namespace relata

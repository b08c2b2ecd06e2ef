// What draws say of themselves: whether their chains have converged, and whether the prior decides them.
#pragma once

#include <span>

#include "support/statistics.hpp"

namespace relata::inference {

inline constexpr double highest_rhat = 1.01;
inline constexpr double least_ess = 400;

// Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021, doi 10.1214/20-BA1221), as Stan and ArviZ compute it.
struct Convergence {
  [[nodiscard]] bool reached() const { return rhat < highest_rhat && bulk_ess >= least_ess && tail_ess >= least_ess; }

  double rhat = missing;  // rank-normalised and split: the greater of that of the draws and of the folded draws
  double bulk_ess = missing;
  double tail_ess = missing;  // the lesser of those of the 5% and 95% quantiles
};

// `draws` holds the chains one after another, each of the same even length.
Convergence diagnose(std::span<const float> draws, std::size_t chains);
// Of each diagnostic.
Convergence worst_of(std::span<const Convergence> all);

// How far a quantity's posterior moves when the prior is raised to a power near 1, by the cumulative Jensen-Shannon
// distance (Kallioinen, Paananen, Buerkner and Vehtari 2024, doi 10.1007/s11222-023-10366-5). From `sensitive` up, the
// prior helps to decide it. `log_prior` has the density of each draw.
inline constexpr double sensitive = 0.05;
double prior_sensitivity(std::span<const float> draws, std::span<const double> log_prior);

}  // namespace relata::inference

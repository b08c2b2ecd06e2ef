// A stored fit as the tables that commands print and reports show.
#pragma once

#include "store/fits.hpp"
#include "support/table.hpp"

namespace relata {

// Fits whose bic differs by less are tied, since a search is no more exact.
inline constexpr double tied_bic = 1e-3;

// One agent's rows.
std::span<const FitRow> rows_of(const StoredFit& fit, std::size_t agent);

// The parameters that are at a bound or not identified, and what that means.
std::string flags_of(const FitRow& row);
std::string flags_note(const StoredFit& fit);

// A row per agent and subject, with columns for every parameter.
Table fit_table(const StoredFit& fit);

// The same, narrow enough for a terminal: without the parameters, and with a row for each free one.
Table score_table(const StoredFit& fit);
Table estimate_table(const StoredFit& fit);

// A row per agent, with the best by BIC first.
Table model_table(const StoredFit& fit);

// A row per agent, free parameter and condition, with a test of whether the conditions differ. A hierarchical
// fit has no conditions, spreads or tests here.
Table parameter_table(const StoredFit& fit);

}  // namespace relata

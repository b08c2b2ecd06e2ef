// `fit` for data that is mean accuracies.
#pragma once

#include "cli/call.hpp"
#include "fitting/curve_tables.hpp"

namespace relata::cli {

// One table for a program, and two narrower ones for a terminal.
void show_curve_fits(Call& call, const CurveFitTable& fits, std::string title = {});

// Stores a simulation of the fitted agents, so that every command that reads runs can read the fit.
void fit_to_curve(Call& call, std::vector<Model> models);

}  // namespace relata::cli

// What `sweep`, `merge` and the commands that read a sweep share.
#pragma once

#include "cli/call.hpp"
#include "report/sweep_report.hpp"
#include "study/cell_tables.hpp"

namespace relata::cli {

Option effect_option();
Option over_option();
Option at_option();

// As find_run, but refuses a sweep in which no cell ran.
Run find_results(Call& call, const std::optional<std::string>& name);

// Reads --effect, --over and --at.
SweepDrawing drawing_for(const Call& call, const Study& study, bool has_data);

Page sweep_page(Call& call, const Run& sweep, const std::optional<Data>& data);

// Says what the sweep holds and where. `cells_run` is empty if none were run here.
void show_sweep(Call& call, const Database& database, const Run& sweep, std::optional<std::int64_t> cells_run);

// So that the exit status tells of them.
void throw_if_cells_failed(const Run& sweep);

}  // namespace relata::cli

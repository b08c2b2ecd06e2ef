// From the rows of a file to LabRows.
#pragma once

#include "dataset/rows/roster.hpp"

namespace relata {

// Adds the rows below the header of the intake's latest file, calling `tick` now and then.
void read_rows(TableReader& reader, const Columns& columns, const Recipe& recipe, Intake& intake, Roster& roster,
               const std::function<void()>& tick);

}  // namespace relata

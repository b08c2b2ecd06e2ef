// One pass over all of a lab's files.
#pragma once

#include "dataset/rows/intake.hpp"
#include "support/parallel.hpp"

namespace relata {

// Passes over copies of a file. Refuses files that give different fields, or no rows.
Intake read_files(std::vector<Path> files, const Recipe& recipe, const Progress& progress);

}  // namespace relata

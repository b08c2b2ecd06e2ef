// Whether each column means what it was taken to mean, which only the whole column shows.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

// Leaves out the guessed columns that turn out to mean something else, and refuses the first bad cell of any other.
void judge_columns(Intake& intake, const Recipe& recipe);

}  // namespace relata

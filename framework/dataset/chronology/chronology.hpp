// The order in which each subject met their trials, which a file that was sorted by something else has lost.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

// Puts the intake's rows in that order, and says so in its notes. Refuses rows whose order cannot be told.
// Returns the intake's settings in the order in which they are then met.
std::vector<std::uint32_t> put_in_order_of_time(Intake& intake, const Recipe& recipe);

}  // namespace relata

// What a lab's rows themselves say about which items are the better.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

[[noreturn]] void refuse_two_picks(const LabRow& row, const Intake& intake);

// Blank if no column says. Both refuse a row whose columns contradict each other.
inline Answer first_is_picked(const LabRow& row, const Intake& intake) {
  if (!is_given(row.first_is_chosen)) return row.chose_left;
  if (is_given(row.chose_left) && row.chose_left != row.first_is_chosen) refuse_two_picks(row, intake);
  return row.first_is_chosen;
}
Answer first_is_better(const LabRow& row, const Intake& intake);

}  // namespace relata

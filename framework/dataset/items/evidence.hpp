// What a lab's rows themselves say about which items are the better.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

using Pairs = std::vector<std::pair<Item, Item>>;

[[noreturn]] void refuse_two_picks(const LabRow& row, const Intake& intake);

// Blank if no column says. Both refuse a row whose columns contradict each other.
inline Answer first_is_picked(const LabRow& row, const Intake& intake) {
  if (!is_given(row.first_is_chosen)) return row.chose_left;
  if (is_given(row.chose_left) && row.chose_left != row.first_is_chosen) refuse_two_picks(row, intake);
  return row.first_is_chosen;
}
Answer first_is_better(const LabRow& row, const Intake& intake);

// The order of each connected set of items that the wins fix in full. Empty if any run in a circle.
std::optional<std::vector<Order>> orders_fixed_by(const Pairs& wins, std::size_t items);

}  // namespace relata

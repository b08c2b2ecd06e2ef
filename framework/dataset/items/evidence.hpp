// What a lab's rows themselves say about which items are the better.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

using Pairs = std::vector<std::pair<Item, Item>>;

// Blank if no column says. Both refuse a row whose columns contradict each other.
Answer first_is_picked(const LabRow& row, const Intake& intake);
Answer first_is_better(const LabRow& row, const Intake& intake);

// The order of each connected set of items that the wins fix in full. Empty if any run in a circle.
std::optional<std::vector<Order>> orders_fixed_by(const Pairs& wins, std::size_t items);

}  // namespace relata

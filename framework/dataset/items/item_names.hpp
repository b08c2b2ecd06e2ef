// What items' names say about their order.
#pragma once

#include <optional>

#include "dataset/items/orders.hpp"
#include "dataset/rows/intake.hpp"

namespace relata {

// The items of all files under one numbering. Ranks from zero become ranks from one, file by file.
class ItemNames {
 public:
  // Refuses an item that the recipe's orders lack.
  ItemNames(Intake& intake, const Recipe& recipe);

  [[nodiscard]] std::pair<Item, Item> items_of(const LabRow& row) const {
    const auto& items = from_zero_[row.file] ? shifted_ : plain_;
    return {items[row.first], items[row.second]};
  }

  // By number or letter, with a new order wherever no pair joins two runs of items. Empty if the names do not rank.
  // A rank that lies between others but is never shown gets an item, so that distances are right.
  std::vector<Order> natural_orders(const Pairs& shown, Words& notes);

  [[nodiscard]] const Words& names() const { return labels_.names; }
  [[nodiscard]] std::string listed(const Order& order, std::string_view separator) const;

  std::vector<Order> given;  // the recipe's orders; a cycle ends with its first item

 private:
  Item add(const std::string& name);

  bool verbatim_;
  Labels labels_;
  std::vector<bool> from_zero_;
  std::vector<Item> plain_;
  std::vector<Item> shifted_;
};

}  // namespace relata

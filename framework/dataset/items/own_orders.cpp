#include "dataset/items/own_orders.hpp"

#include <map>

#include "dataset/items/evidence.hpp"
#include "dataset/items/orders.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

using RankOfItem = std::map<Item, Item>;

// A subject's list may hold few of the study's items, so they are numbered afresh.
RankOfItem ranks_fixed_by(const Pairs& wins) {
  Order items;
  RankOfItem numbers;
  Pairs renumbered;
  const auto number = [&](Item item) {
    const auto [entry, is_new] = numbers.try_emplace(item, items.size());
    if (is_new) items.push_back(item);
    return entry->second;
  };
  for (const auto& [winner, loser] : wins) renumbered.push_back({number(winner), number(loser)});
  RankOfItem ranks;
  for (const Order& order : orders_fixed_by(renumbered, items.size()).value_or(std::vector<Order>{})) {
    if (!ranks.empty()) return {};
    for (const Item item : order) ranks.emplace(items[item], ranks.size());
  }
  return ranks;
}

}  // namespace

void rank_within_subjects(Intake& intake) {
  for (auto& file : intake.files) file.items.reset();
  Spool ranked;
  std::size_t longest = 0;
  intake.for_each_subject([&](std::vector<LabRow>& rows) {
    std::map<std::uint32_t, Pairs> wins;
    for (const LabRow& row : rows) {
      const Answer claim = first_is_better(row, intake);
      if (claim == Answer::yes) wins[intake.list_of(row)].emplace_back(row.first, row.second);
      if (claim == Answer::no) wins[intake.list_of(row)].emplace_back(row.second, row.first);
    }
    std::map<std::uint32_t, RankOfItem> ranks;
    for (const auto& [list, pairs] : wins) ranks[list] = ranks_fixed_by(pairs);

    for (LabRow& row : rows) {
      const RankOfItem& own = ranks[intake.list_of(row)];
      for (Item* item : {&row.first, &row.second}) {
        if (!own.contains(*item)) {
          throw BadInput(
              "{}: this subject's rows do not fix one order that holds '{}'. They must say which item is the better in "
              "every adjacent pair, and agree; if the order changes, mark that with --map list=COLUMN",
              intake.place_of(row), intake.items.names[*item]);
        }
        *item = own.at(*item);
        intake.files[row.file].items.set(*item);
      }
      longest = std::max(longest, own.size());
      ranked.add(row);
    }
  });
  intake.spool = std::move(ranked);
  intake.items = {};
  for (const auto& name : lettered_items(static_cast<int>(longest))) intake.items.id(name, true);
  intake.notes.emplace_back("Each subject has their own order, so items are stored by rank, with A the best.");
}

}  // namespace relata

#include "dataset/items/evidence.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "support/error.hpp"

namespace relata {

void refuse_two_picks(const LabRow& row, const Intake& intake) {
  throw BadInput("{}: the columns '{}' and '{}' contradict each other", intake.place_of(row),
                 intake.columns[Field::chosen].name, intake.columns[Field::chose_left].name);
}

Answer first_is_better(const LabRow& row, const Intake& intake) {
  const Answer picked = first_is_picked(row, intake);
  const bool is_scored = is_given(picked) && is_given(row.correct) && row.missed != Answer::yes;
  Answer verdict = is_scored ? answer_of(picked == row.correct) : Answer::blank;
  for (const Answer claim : {row.first_is_better, row.first_is_greater}) {
    if (!is_given(claim)) continue;
    if (is_given(verdict) && verdict != claim) {
      throw BadInput("{}: the item and response columns contradict each other on which item is the better",
                     intake.place_of(row));
    }
    verdict = claim;
  }
  return verdict;
}

std::optional<std::vector<Order>> orders_fixed_by(const Pairs& wins, std::size_t items) {
  std::vector<Order> beaten(items);
  std::vector<int> losses(items);
  std::vector<Item> group(items);
  std::iota(group.begin(), group.end(), 0);
  const auto root = [&](Item item) {
    while (group[item] != item) item = group[item] = group[group[item]];
    return item;
  };
  const std::set distinct(wins.begin(), wins.end());
  for (const auto& [winner, loser] : distinct) {
    beaten[winner].push_back(loser);
    ++losses[loser];
    group[root(winner)] = root(loser);
  }
  Order sorted;
  for (std::size_t item = 0; item < items; ++item) {
    if (losses[item] == 0) sorted.push_back(static_cast<Item>(item));
  }
  std::map<Item, Order> groups;
  for (std::size_t done = 0; done < sorted.size(); ++done) {
    groups[root(sorted[done])].push_back(sorted[done]);
    for (const Item loser : beaten[sorted[done]]) {
      if (--losses[loser] == 0) sorted.push_back(loser);
    }
  }
  if (sorted.size() < items) return std::nullopt;
  std::vector<Order> orders;
  for (const auto& [top, order] : groups) {
    const auto is_unseen = [&](Item high, Item low) { return !distinct.contains({high, low}); };
    if (order.size() > 1 && std::ranges::adjacent_find(order, is_unseen) == order.end()) orders.push_back(order);
  }
  return orders;
}

}  // namespace relata

#include "dataset/subjects/unpaid_pairs.hpp"

#include <algorithm>
#include <cmath>

namespace relata {

void UnpaidPairs::hear(std::uint32_t phase, const Trial& trial, double amount) {
  const std::size_t place = places_.find_or_add(key_of(phase, trial), pairs_.size());
  Pair& pair = place < pairs_.size() ? pairs_[place] : pairs_.emplace_back(Pair{phase});
  pair.correct += static_cast<int>(trial.correct());
  pair.correct_and_paid += static_cast<int>(trial.correct()) & static_cast<int>(amount != 0);
  pair.is_unpaid &= amount == 0;
}

bool UnpaidPairs::holds(std::uint32_t phase, const Trial& trial) const {
  const std::uint32_t place = places_.find(key_of(phase, trial));
  return place != IntegerMap::absent && pairs_[place].is_unpaid;
}

std::optional<UnpaidPairs::Finding> UnpaidPairs::beyond_chance() const {
  double correct = 0;
  double paid = 0;
  Finding finding;
  for (const Pair& pair : pairs_) {
    if (pair.is_unpaid) finding.correct_trials += pair.correct;
    correct += pair.is_unpaid ? 0 : static_cast<double>(pair.correct);
    paid += static_cast<double>(pair.correct_and_paid);
  }
  const double chance_of_nothing = correct > 0 ? 1 - paid / correct : 0;
  double expected = 0;
  for (const Pair& pair : pairs_)
    expected += static_cast<double>(pair.correct) * std::pow(chance_of_nothing, pair.correct);
  if (static_cast<double>(finding.correct_trials) < 10 + 4 * expected) return std::nullopt;

  finding.phase =
      std::ranges::max(pairs_, {}, [](const Pair& pair) { return pair.is_unpaid ? pair.correct : 0; }).phase;
  finding.is_all_of_phase = std::ranges::all_of(
      pairs_, [&](const Pair& pair) { return pair.correct == 0 || pair.is_unpaid == (pair.phase == finding.phase); });
  return finding;
}

}  // namespace relata

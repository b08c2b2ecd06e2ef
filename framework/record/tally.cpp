#include "record/tally.hpp"

#include <algorithm>

#include "support/integer_map.hpp"

namespace relata {
namespace {

// Finds the element of a growing vector that a key stands for, adding it when the key is new.
class Places {
 public:
  template <class Element>
  Element& find(std::vector<Element>& elements, std::uint64_t key, const Element& fresh) {
    const std::size_t place = places_.find_or_add(key, elements.size());
    return place < elements.size() ? elements[place] : elements.emplace_back(fresh);
  }

 private:
  IntegerMap places_;
};

}  // namespace

Tally tally_of(std::span<const Trial> trials) {
  Tally tally;
  Places segments;
  Places pairs;
  Places blocks;
  std::uint32_t position = 0;
  for (const Trial& trial : trials) {
    ++position;
    if (trial.correction || !trial.answered()) continue;
    auto& segment = segments.find(tally, trial.segment, {.segment = trial.segment});
    const std::uint64_t prefix = std::uint64_t{trial.segment} << 32;
    auto& pair = pairs.find(segment.pairs, prefix + trial.better() * max_recorded_items + trial.worse(),
                            {.better = trial.better(), .worse = trial.worse()});
    pair.count(trial.correct(), position);
    if (trial.block == unnumbered) continue;
    blocks.find(segment.blocks, prefix + trial.block, {.number = trial.block}).score +=
        {1, static_cast<double>(trial.correct())};
  }
  for (auto& segment : tally) {
    std::ranges::sort(segment.pairs, {}, [](const PairScore& pair) { return std::pair(pair.better, pair.worse); });
  }
  return tally;
}

}  // namespace relata

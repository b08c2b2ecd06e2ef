// An experiment's protocol, fully resolved: every phase lists its pairs, and says which item of each is better.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "record/design.hpp"

namespace relata {

enum class Feedback : std::uint8_t { differential, none, either };

struct PairRule {
  Item better = 0;
  Item worse = 0;
  int weight = 1;  // showings on each side in a block
  Feedback feedback = Feedback::differential;
  double reliability = 1;  // how often differential feedback rewards the better item rather than the worse
};

struct Criterion {
  double accuracy = 1;
  int blocks = 1;  // the latest ones, which accuracy is taken over
  int trials = 0;  // If not 0, accuracy is taken over these latest ones instead, and may end the phase within a block.
  bool each_pair = false;
};

struct Batch {
  std::optional<std::int64_t> steps;  // until convergence, if empty
};

struct Phase {
  std::string name;
  std::vector<PairRule> pairs;  // sorted by their items
  std::optional<Batch> batch;
  int blocks = 0;  // with a criterion, the cap
  std::optional<Criterion> criterion;
  int corrections = 0;          // the most repeats after an error
  std::vector<double> rewards;  // by item
  bool probe = false;

  [[nodiscard]] std::int64_t block_length() const {
    std::int64_t trials = 0;
    for (const auto& pair : pairs) trials += 2 * pair.weight;
    return trials;
  }
};

struct Paradigm {
  std::string about;
  std::string source;  // YAML that gives this paradigm again
  std::vector<Phase> phases;
  int sessions = 1;
  bool new_items = false;  // Each session has items that the agent has not seen, under the same names.
  Design design;           // Its segments are each session's phases, in turn.

  [[nodiscard]] int item_count() const { return static_cast<int>(design.items.size()); }

  // Without correction trials, and with every criterion running to its cap.
  [[nodiscard]] std::int64_t planned_trials() const {
    std::int64_t trials = 0;
    for (const auto& phase : phases) trials += phase.blocks * phase.block_length();
    return sessions * trials;
  }
};

}  // namespace relata

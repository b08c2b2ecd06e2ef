// Pairs whose reward is 0 throughout a phase, as programs log it on probes that give no feedback.
#pragma once

#include <optional>
#include <vector>

#include "record/trial.hpp"
#include "support/integer_map.hpp"

namespace relata {

class UnpaidPairs {
 public:
  // An answered trial, whose amount is given.
  void hear(std::uint32_t phase, const Trial& trial, double amount);

  [[nodiscard]] bool holds(std::uint32_t phase, const Trial& trial) const;

  struct Finding {
    std::int64_t correct_trials = 0;
    std::uint32_t phase = 0;       // the one with most of them
    bool is_all_of_phase = false;  // and no other phase has any
  };
  // Empty unless they have many more correct trials than a reward that sometimes fails would leave unpaid.
  [[nodiscard]] std::optional<Finding> beyond_chance() const;

 private:
  struct Pair {
    std::uint32_t phase;
    std::int64_t correct = 0;
    std::int64_t correct_and_paid = 0;
    bool is_unpaid = true;
  };
  static std::uint64_t key_of(std::uint64_t phase, const Trial& trial) {
    return (phase * max_recorded_items + trial.better()) * max_recorded_items + trial.worse();
  }

  std::vector<Pair> pairs_;
  IntegerMap places_;
};

}  // namespace relata

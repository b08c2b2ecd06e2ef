// A run's trials as arrays. The SQL view gives the same rows, but joins and boxes every cell.
#pragma once

#include <cstdint>
#include <vector>

#include "store/runs.hpp"

namespace relata::python {

struct TrialColumns {
  static constexpr std::int32_t none = -1;

  TrialColumns(const Database& database, const Run& run);

  bool sides_lost = false;

  // One element per subject.
  Words agent, subject, condition;
  std::vector<std::int64_t> trial_count;

  // What `segment` and the three items of a trial index.
  Words list, session, phase, items;

  // One element per trial.
  std::vector<std::int32_t> segment, block, trial, correction, left_item, right_item, chosen_item, correct;
  std::vector<double> reward, p_left, rt;
};

}  // namespace relata::python

// Accuracy as it unfolds, in bins few enough to draw. A subject's bin is pooled first, so errors are over subjects.
#pragma once

#include "analysis/tables.hpp"
#include "store/runs.hpp"

namespace relata {

struct LearningCurves {
  // Blocks or trials from `first` to `last`, cut into bins.
  struct Stretch {
    [[nodiscard]] int bins() const { return (last - first) / bin_size + 1; }
    [[nodiscard]] int bin_start(int bin) const { return first + bin * bin_size; }
    [[nodiscard]] int bin_end(int bin) const { return std::min(last, bin_start(bin + 1) - 1); }

    SegmentLabel label;
    int first = 0;
    int last = 0;
    int bin_size = 1;
  };

  struct Group {
    std::string name;
    std::int64_t subjects = 0;
    std::vector<std::vector<Estimate>> accuracy;  // [stretch][bin]
  };

  std::string unit;                // "block", or "trial" for data that has no blocks
  std::vector<Stretch> stretches;  // none for a table of accuracies, or for batches alone
  std::vector<Group> groups;
  // A stretch is one phase of one session. In real data, where subjects' sessions differ, or if they are too many, it
  // is a whole phase: then a list's sessions follow each other, and a subject's lists are pooled.
  bool joins_sessions = false;
};

// `groups` are the run's summaries, whose names and order the curves keep.
LearningCurves learning_curves(const Database& database, const Run& run, Summaries groups);

Table learning_table(const LearningCurves& curves);

}  // namespace relata

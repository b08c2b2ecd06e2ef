// Simulating a recorded run again, from its record alone, and comparing every row. Nothing is written.
#pragma once

#include "agent/recorded.hpp"
#include "store/runs.hpp"
#include "support/parallel.hpp"
#include "support/table.hpp"

namespace relata {

struct Rerun {
  std::int64_t subjects = 0;
  std::int64_t trials = 0;  // that were logged
  std::int64_t cohorts = 0;
  std::int64_t changed_cohorts = 0;
  Table differences{.title = "What differs", .columns = {"agent", "subjects", "first_difference"}};  // the first few
  Words changes;  // to plugins, to relata and to the machine
};

Rerun rerun(const Database& database, const Run& run, const RecordedPlugins& plugins, const Progress& progress);

}  // namespace relata

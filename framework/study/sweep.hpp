// Running a study's cells into the database, from wherever an earlier attempt stopped.
#pragma once

#include "study/plan.hpp"
#include "support/parallel.hpp"

namespace relata {

struct SweepOutcome {
  Run run;
  std::int64_t cells_run = 0;  // this time, whole or in part
};

// `request` gives the command and the data to compare with. Only a run of the very same identity is carried on.
SweepOutcome record_sweep(Database& database, Run request, const SweepPlan& plan, Shard shard,
                          const Database::Notice& notice, const Progress& progress);

}  // namespace relata

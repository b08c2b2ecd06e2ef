// Shards of a fit or a recovery.
#pragma once

#include "fitting/fit_jobs.hpp"
#include "store/designs.hpp"
#include "store/shards.hpp"

namespace relata {

// `data` is the database that holds the run which a fit is made to. A recovery has none.
Identity fit_identity(const Run& request, const StoredDesign& design, std::span<const Model> models,
                      const Database* data);

// Does the shard's share of the jobs, unless the database has it already.
Run record_fit_shard(Database& database, const Part& request, const StoredDesign& design, std::span<const Model> models,
                     const FitJobs& jobs, const Database::Notice& notice, const Progress& progress);

// The run that holds the data which the fit was made to, whatever its number is here.
std::optional<Run> find_data(const Database& database, const Part& fit);

}  // namespace relata

// --shard, for every command that is a list of independent jobs.
#pragma once

#include "cli/call.hpp"
#include "study/fit_shards.hpp"

namespace relata::cli {

Option shard_option();
Option shard_database_option();

// The whole, if --shard is not given. Refuses options that need the whole.
Shard shard_asked(const Call& call);

// Where the run goes: --shard-db, or else --db, which for a shard defaults to a file of its own.
Path destination(const Call& call);

Database::Notice notices_to(Call& call);

// Whether a fit or a recovery is to be done in shards: one of them here, or all of them by Slurm.
bool is_shared_out(const Call& call);

void share_out_fit(Call& call, const Run& request, const StoredDesign& design, std::span<const Model> models,
                   const FitJobs& jobs);

}  // namespace relata::cli

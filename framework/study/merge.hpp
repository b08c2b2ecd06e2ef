// Joining the shards of a sweep, a fit or a recovery into one run.
#pragma once

#include "study/shard_files.hpp"
#include "support/parallel.hpp"

namespace relata {

// Adds the whole run, unless the database has it already, and returns it.
Run merge_shards(Database& database, const std::vector<ShardFile>& shards, const Database::Notice& notice,
                 const Progress& progress);

}  // namespace relata

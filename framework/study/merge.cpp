#include "study/merge.hpp"

#include <algorithm>
#include <utility>

#include "store/cells.hpp"
#include "store/shard_copier.hpp"
#include "study/fit_shards.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace relata {
namespace {

Run copy_data(Database& database, const std::vector<ShardFile>& shards) {
  for (const auto& [file, part] : shards) {
    auto data = find_data(Database(file, Database::Access::read), part);
    if (!data) continue;
    for (const auto& run : read_runs(database)) {
      if (!data->is_import() || !run.is_import() || !run.finished() || run.name != data->name) continue;
      throw BadInput("{}: its '{}' is not the data that the shards were fitted to", database.path().string(), run.name);
    }
    const auto there = std::exchange(data->id, begin_copy(database, *data));
    conclude_run(database, data->id, [&, &source = file] { ShardCopier(database, data->id).copy(source, there); });
    return *data;
  }
  throw BadInput("{} lacks '{}', which the shards were fitted to; name the database that holds it with --db",
                 database.path().string(), shards.front().part.run.name);
}

// Finds the fitted data in `database`, or copies it there from a shard's file. Returns the merged fit's details.
std::string bring_data(Database& database, const std::vector<ShardFile>& shards) {
  const auto present = find_data(database, shards.front().part);
  FitPlan plan = FitPlan::of(shards.front().part.run);
  plan.data = present ? present->id : copy_data(database, shards).id;
  return plan.encoded();
}

void copy_fits(Database& database, std::int64_t run, const ShardFile& shard) {
  const Database source(shard.file, Database::Access::read);
  const StoredFit fit = read_fit(source, shard.part.run);
  if (shard.part.shard.number == 1) {
    const auto [design, paradigm] = read_design(source, fit.agents.at(0).design);
    const auto design_id = add_design(database, design, paradigm);
    for (Cohort agent : fit.agents) {
      agent.run = run;
      agent.design = design_id;
      add_cohort(database, agent);
    }
  }
  add_fit_rows(database, run, fit.rows);
}

}  // namespace

Run merge_shards(Database& database, const std::vector<ShardFile>& shards, const Database::Notice& notice,
                 const Progress& progress) {
  Part whole{shards.front().part.run, shards.front().part.identity};
  const WorkLock lock(database, whole.identity, whole.shard, notice);
  if (const auto earlier = find_part(database, whole.identity, whole.shard); earlier && earlier->run.finished()) {
    notice(fmt::format("Run {} has these rows already, so nothing was added.", earlier->run.id));
    return earlier->run;
  }

  // A shard's command says what was computed, which a list of files would not.
  whole.run.command += "  # merged from " + counted(shards.size(), "shard");
  for (const auto& shard : shards) whole.run.simd = both_targets(whole.run.simd, shard.part.run.simd);
  if (whole.run.simd.find('+') != std::string::npos) {
    notice(fmt::format("The shards ran with different vector instructions ({}), which can round differently.",
                       whole.run.simd));
  }
  if (whole.run.kind == "fit") whole.run.details = bring_data(database, shards);
  whole.run.id = begin_copy(database, whole.run);
  conclude_run(database, whole.run.id, [&] {
    ShardCopier copier(database, whole.run.id);
    for (const auto& [file, part] : shards) {
      throw_if_interrupted();
      is_fit(whole.run) ? copy_fits(database, whole.run.id, {file, part}) : copier.copy(file, part.run.id);
      if (progress) progress(static_cast<double>(part.shard.number) / static_cast<double>(part.shard.count));
    }
    note_failed_cells(database, whole.run.id);
    // Only now, since a sweep would take the gaps in a half-merged run for cells that are done.
    add_part(database, whole);
  });
  return read_run(database, whole.run.id).value();
}

}  // namespace relata

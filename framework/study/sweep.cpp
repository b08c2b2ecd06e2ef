#include "study/sweep.hpp"

#include <atomic>

#include "support/error.hpp"

namespace relata {
namespace {

Run begin_sweep(Database& database, Run request, const SweepPlan& plan, Shard shard, const Database::Notice& notice) {
  const Study& study = plan.study;
  for (const auto& earlier : read_parts(database)) {
    if (earlier.run.name != study.name || earlier.shard != shard) continue;
    notice(fmt::format("Run {} differs from this in its {}, so this is a new run.", earlier.run.id,
                       plan.identity.differences_from(earlier.identity)));
    break;
  }
  request.kind = "sweep";
  request.name = study.name;
  request.seed = study.seed;
  request.subjects = study.subjects;
  request.has_trials = study.has_trials;
  request.details = study.record();
  database.transaction([&] {
    request.id = begin_run(database, request);
    add_part(database, {request, plan.identity, shard});
  });
  return request;
}

// A job is one subject of one cell, so that a few large cells keep every thread as busy as many small ones.
void run_jobs(CellWriter& writer, const SweepPlan& plan, Shard shard, std::int64_t first_job,
              const Progress& progress) {
  const std::int64_t subjects = plan.study.subjects;
  const std::int64_t jobs = shard.share_of(plan.study.cells()) * subjects;
  std::atomic<std::int64_t> failed_round = -1;
  try {
    parallel_in_order(
        jobs - first_job,
        [&](std::int64_t index) {
          const std::int64_t round = (first_job + index) / subjects;
          const std::int64_t subject = (first_job + index) % subjects;
          return round == failed_round ? CellStep{} : plan.simulate(shard.job(round), subject + 1);
        },
        [&](std::int64_t index, CellStep&& step) {
          const std::int64_t round = (first_job + index) / subjects;
          if (round == failed_round) return;
          if (!step.subject) failed_round = round;
          writer.add(std::move(step));
          if (progress) progress(static_cast<double>(first_job + index + 1) / static_cast<double>(jobs));
        });
  } catch (const Interrupted&) {
    writer.flush();
    throw;
  }
  writer.flush();
}

}  // namespace

SweepOutcome record_sweep(Database& database, Run request, const SweepPlan& plan, Shard shard,
                          const Database::Notice& notice, const Progress& progress) {
  const WorkLock lock(database, plan.identity, shard, notice);
  const auto earlier = find_part(database, plan.identity, shard);
  if (earlier && earlier->run.finished()) {
    notice(fmt::format("Run {} has every cell already, so nothing is missing.", earlier->run.id));
    return {earlier->run};
  }
  if (earlier) reopen_run(database, earlier->run);
  const std::int64_t id = earlier ? earlier->run.id : begin_sweep(database, std::move(request), plan, shard, notice).id;

  const std::int64_t subjects = plan.study.subjects;
  const std::int64_t cells = shard.share_of(plan.study.cells());
  CellWriter writer(database, id);
  const auto place = writer.stopped_at();
  const auto first_job =
      place ? place->cell / shard.count * subjects + (place->failed ? subjects : place->subjects) : 0;
  if (earlier)
    notice(fmt::format("Resuming run {}, which has {} of {}.", id, first_job / subjects, counted(cells, "cell")));

  conclude_run(database, id, [&] {
    run_jobs(writer, plan, shard, first_job, progress);
    note_failed_cells(database, id);
  });
  return {read_run(database, id).value(), cells - first_job / subjects};
}

}  // namespace relata

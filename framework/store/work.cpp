#include "store/work.hpp"

#include <thread>

#include "store/query.hpp"
#include "store/run_lock.hpp"
#include "support/installation.hpp"
#include "support/interrupt.hpp"

namespace relata {
namespace {

// The run that some work is to go into. It has no lock if it is finished, or if another process is writing it.
struct Claim {
  Part part;
  std::unique_ptr<RunLock> lock;
  std::string notice;
};

std::int64_t merged_shards(const Work& work) { return work.is_merge ? work.jobs : 0; }

Claim resume(Database& database, const Work& work, Claim claim) {
  const Run& run = claim.part.run;
  const auto targets = both_targets(run.simd, work.is_merge ? work.run.simd : std::string(simd_target()));
  change(database, "UPDATE runs SET status = 'unfinished', error = '', simd = ? WHERE id = ?", {targets, run.id});
  // Only whole jobs are counted, and the first may be far along at its checkpoint.
  const auto percent = 100 * claim.part.jobs_done / std::max<std::int64_t>(work.jobs, 1);
  claim.notice =
      fmt::format("Resuming run {}{}.", run.id, percent > 0 ? fmt::format(", which is {}% done", percent) : "");
  return claim;
}

// Whoever expects to carry on an earlier run learns why this is another.
std::string change_notice(const Database& database, const Work& work) {
  for (const auto& earlier : read_parts(database)) {
    if (earlier.run.kind != work.run.kind || earlier.run.name != work.run.name || earlier.shard != work.shard) continue;
    const auto differences = work.identity->differences_from(earlier.identity);
    if (differences.empty() || (earlier.run.finished() && !work.done_once)) break;
    return fmt::format("Run {} differs from this in its {}, so this is a new run.", earlier.run.id, differences);
  }
  return "";
}

Claim begin(Database& database, const Work& work) {
  Claim claim{.notice = work.identity ? change_notice(database, work) : ""};
  const auto run = claim.part.run.id = begin_run(database, work.run);
  if (work.identity) add_part(database, {claim.part.run, *work.identity, work.shard, merged_shards(work)});
  if (work.begin) work.begin(run);
  claim.lock = RunLock::try_for(database, run);
  if (!claim.lock) throw Failure("{}: another program has locked run {}", database.path().string(), run);
  return claim;
}

std::optional<Claim> finished_run(const Database& database, const Work& work) {
  const auto run = work.identity && work.done_once ? find_finished(database, *work.identity, work.shard) : std::nullopt;
  if (!run) return std::nullopt;
  return Claim{{*run}, nullptr, fmt::format("Run {} has these rows already, so nothing was added.", run->id)};
}

// Call it in a transaction, so that two processes cannot both decide to begin.
Claim claim_run(Database& database, const Work& work) {
  if (!work.identity) return begin(database, work);
  if (auto done = finished_run(database, work)) return std::move(*done);
  for (const auto& part : read_parts(database)) {
    if (part.run.finished() || part.identity != *work.identity || part.shard != work.shard) continue;
    if (part.merged_shards != merged_shards(work) || part.run.data != work.run.data) continue;
    if (auto lock = RunLock::try_for(database, part.run.id)) return resume(database, work, {part, std::move(lock)});
    if (work.done_once) return {part};
  }
  return begin(database, work);
}

Claim wait_for_run(Database& database, const Work& work, const Database::Notice& notice) {
  if (auto done = finished_run(database, work)) return std::move(*done);  // with no wait for other clients
  for (bool first = true;; first = false) {
    Claim claim;
    database.transaction([&] { claim = claim_run(database, work); });
    if (claim.lock || claim.part.run.finished()) return claim;
    if (first && notice) {
      notice(fmt::format("Waiting for another relata that is doing this work in {}", database.path().string()));
    }
    while (!RunLock::try_for(database, claim.part.run.id)) {
      throw_if_interrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
}

void mark_stopped(Database& database, std::int64_t run, const std::exception& error) {
  try {
    const bool stopped = interrupted() || dynamic_cast<const Interrupted*>(&error) != nullptr;
    mark_run(database, run, stopped ? RunStatus::interrupted : RunStatus::failed, stopped ? "" : error.what());
  } catch (const std::exception&) {
    // On a full disk even this fails. The run stays unfinished, and the first error is the one to tell.
  }
}

}  // namespace

void Attempt::commit(std::int64_t jobs, const std::function<void()>& write) {
  const std::scoped_lock lock(database_mutex_);
  database_.transaction([&] {
    write();
    change(database_, "UPDATE parts SET jobs_done = ? WHERE run = ?", {jobs_done_ + jobs, run_});
  });
  jobs_done_ += jobs;
}

Checkpoint Attempt::checkpoint(std::int64_t job) {
  const auto read = [this](const std::string& key) {
    const std::scoped_lock lock(database_mutex_);
    std::string bytes;
    Query piece(database_, "SELECT state FROM checkpoints WHERE run = ? AND job = ? ORDER BY piece", {run_, key});
    while (piece.executeStep()) bytes += piece.text(0);
    return bytes;
  };
  const auto write = [this](const std::string& key, const std::string& bytes) {
    constexpr std::size_t piece_size = 64 << 20;  // SQLite's blobs end at a gigabyte.
    const std::scoped_lock lock(database_mutex_);
    database_.transaction([&] {
      change(database_, "DELETE FROM checkpoints WHERE run = ? AND job = ?", {run_, key});
      for (std::size_t first = 0; first < bytes.size(); first += piece_size) {
        Query add(database_, "INSERT INTO checkpoints VALUES (?, ?, ?, ?)", {run_, key, first / piece_size});
        add.bindNoCopy(4, &bytes[first], static_cast<int>(std::min(piece_size, bytes.size() - first)));
        add.exec();
      }
    });
  };
  return {std::to_string(job), read, write};
}

Run record_work(Database& database, const Work& work, const Database::Notice& notice,
                const std::function<void(Attempt&)>& carry_on) {
  const Claim claim = wait_for_run(database, work, notice);
  if (notice && !claim.notice.empty()) notice(claim.notice);
  if (claim.part.run.finished()) return claim.part.run;

  const std::int64_t run = claim.part.run.id;
  try {
    Attempt attempt(database, run, work.jobs, claim.part.jobs_done);
    carry_on(attempt);
  } catch (const std::exception& error) {
    mark_stopped(database, run, error);
    throw;
  }
  database.transaction([&] {
    mark_run(database, run, RunStatus::finished);
    change(database, "DELETE FROM checkpoints WHERE run = ?", {run});
    // A later leaderboard takes single agents from this one, and must know how they behaved.
    if (!work.done_once && work.run.kind != RunKind::leaderboard)
      change(database, "DELETE FROM parts WHERE run = ?", {run});
  });
  return read_run(database, run).value();
}

}  // namespace relata

#include "store/cells.hpp"

#include <fmt/format.h>

#include <utility>

#include "store/designs.hpp"
#include "store/query.hpp"
#include "support/interrupt.hpp"

namespace relata {
namespace {

constexpr std::size_t most_waiting_bytes = 12 << 20;
constexpr auto longest_wait = std::chrono::seconds(1);

std::size_t bytes_of(const CellStep& step) {
  return sizeof(CellStep) + (step.opens ? 2 * sizeof(Cell) : 0) + (step.subject ? step.subject->bytes() : 0);
}

}  // namespace

void read_cells(const Database& database, std::int64_t run, Cells which, const std::function<void(Cell&)>& visit) {
  Query row(database,
            "SELECT design, agent, plugin, plugin_hash, settings, picked_for_trials, picked_for_batch, id, cell, error "
            "FROM cohorts WHERE run = ? AND (? OR (error != '') = ?) ORDER BY cell, id",
            {run, which == Cells::all, which == Cells::failed});
  while (row.executeStep()) {
    throw_if_interrupted();
    Cell cell{{run, row.integer(0), row.text(1), row.text(2), row.text(3), row.text(4), row.text(5), row.text(6),
               row.integer(7)},
              row.integer(8),
              row.text(9)};
    visit(cell);
  }
}

void note_failed_cells(Database& database, std::int64_t run) {
  database.transaction([&] {
    Query count(database, "SELECT count(*), sum(error != '') FROM cohorts WHERE run = ?", {run});
    if (!count.executeStep() || count.integer(1) == 0) return;
    const auto note = fmt::format("{} of {} failed", count.integer(1), counted(count.integer(0), "cell"));
    Query(database, "UPDATE runs SET error = ? WHERE id = ?", {note, run}).exec();
  });
}

CellWriter::CellWriter(Database& database, std::int64_t run) : database_(database), run_(run) {
  Query last(database,
             "SELECT id, cell, error != '', (SELECT max(position) FROM subjects WHERE cohort = cohorts.id), design "
             "FROM cohorts WHERE run = ? ORDER BY cell DESC LIMIT 1",
             {run});
  if (!last.executeStep()) return;
  cohort_ = last.integer(0);
  position_ = last.integer(3);
  design_ = last.integer(4);
  source_ = read_design(database, design_).paradigm;
  stopped_at_ = {last.integer(1), position_, last.integer(2) != 0};
}

void CellWriter::add(CellStep&& step) {
  waiting_bytes_ += bytes_of(step);
  waiting_.push_back(std::move(step));
  if (waiting_bytes_ > most_waiting_bytes || Clock::now() - flushed_ > longest_wait) flush();
}

void CellWriter::flush() {
  if (waiting_.empty()) return;
  auto steps = std::exchange(waiting_, {});
  database_.transaction([&] {
    Query add_cell(database_,
                   "INSERT OR FAIL INTO cohorts (agent, plugin, plugin_hash, settings, picked_for_trials, "
                   "picked_for_batch, run, design, cell) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    SubjectWriter subjects(database_);
    for (auto& [opens, paradigm, subject, error] : steps) {
      if (opens) {
        if (std::exchange(paradigm_, paradigm) != paradigm && paradigm->source != source_) {
          source_ = paradigm->source;
          design_ = add_design(database_, paradigm->design, source_);
        }
        const Cohort& cohort = opens->cohort;
        int column = 0;
        for (const std::string* text : {&cohort.agent, &cohort.plugin, &cohort.plugin_hash, &cohort.settings,
                                        &cohort.picked_for_trials, &cohort.picked_for_batch}) {
          add_cell.bindNoCopy(++column, *text);
        }
        for (const std::int64_t number : {run_, design_, opens->number}) add_cell.bind(++column, number);
        add_cell.exec();
        add_cell.reset();
        cohort_ = database_.sql().getLastInsertRowid();
        position_ = 0;
      }
      if (subject) {
        subjects.add(cohort_, ++position_, std::move(*subject));
      } else {
        if (position_ > 0) subjects.flush();
        fail_cell(error);
      }
    }
    subjects.flush();
  });
  waiting_bytes_ = 0;
  flushed_ = Clock::now();
}

// The subjects who got through are no fair sample of the cell, so they go too.
void CellWriter::fail_cell(const std::string& error) {
  Query(database_, "UPDATE cohorts SET error = ? WHERE id = ?", {error, cohort_}).exec();
  if (position_ == 0) return;
  Query drop_trials(database_, "DELETE FROM trial_log WHERE id BETWEEN ? AND ?");
  Query span(database_, "SELECT first_trial, last_trial FROM subjects WHERE cohort = ?", {cohort_});
  while (span.executeStep()) drop_trials.run({span.integer(0), span.integer(1)});
  Query(database_, "DELETE FROM probes WHERE cohort = ?", {cohort_}).exec();
  Query(database_, "DELETE FROM subjects WHERE cohort = ?", {cohort_}).exec();
}

}  // namespace relata

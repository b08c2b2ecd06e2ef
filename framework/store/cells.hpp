// The cells of a sweep. Each is a cohort with a number; one that failed has its reason, and no subjects.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "paradigm/paradigm.hpp"
#include "store/runs.hpp"
#include "store/subject_writer.hpp"

namespace relata {

struct Cell {
  Cohort cohort;
  std::int64_t number = 0;  // from 0
  std::string error;
};

enum class Cells { all, done, failed };

// In order, one in memory at a time. A plain run's cohorts are its cells.
void read_cells(const Database& database, std::int64_t run, Cells which, const std::function<void(Cell&)>& visit);

// Says in the run's record how many of its cells failed, if any did.
void note_failed_cells(Database& database, std::int64_t run);

// What one subject of a cell came to.
struct CellStep {
  std::unique_ptr<Cell> opens;  // with a cell's first subject
  const Paradigm* paradigm = nullptr;
  std::optional<PackedSubject> subject;
  std::string error;  // if there is no subject
};

// Steps go in by order and in whole transactions, so what is stored is always the start of the finished sweep.
class CellWriter {
 public:
  // Carries on from what the run holds.
  CellWriter(Database& database, std::int64_t run);

  struct Place {
    std::int64_t cell = 0;
    std::int64_t subjects = 0;
    bool failed = false;
  };
  [[nodiscard]] std::optional<Place> stopped_at() const { return stopped_at_; }

  void add(CellStep&& step);
  void flush();

 private:
  using Clock = std::chrono::steady_clock;

  void fail_cell(const std::string& error);

  Database& database_;
  std::int64_t run_;
  std::optional<Place> stopped_at_;
  std::vector<CellStep> waiting_;
  std::size_t waiting_bytes_ = 0;
  Clock::time_point flushed_ = Clock::now();

  // Of the latest cell that was written.
  const Paradigm* paradigm_ = nullptr;
  std::string source_;
  std::int64_t design_ = 0;
  std::int64_t cohort_ = 0;
  std::int64_t position_ = 0;
};

}  // namespace relata

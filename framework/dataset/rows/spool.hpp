// Rows regrouped by subject in bounded memory, however they were interleaved: an external merge sort.
#pragma once

#include <fstream>
#include <functional>
#include <vector>

#include "dataset/rows/lab_row.hpp"
#include "support/files.hpp"

namespace relata {

class Spool {
 public:
  explicit Spool(std::size_t rows_in_memory = 1 << 16) : rows_in_memory_(rows_in_memory) {
    waiting_.reserve(rows_in_memory);
  }

  void add(const LabRow& row) {
    if (waiting_.size() == rows_in_memory_) spill();
    waiting_.push_back(row);
  }

  // Spares growing, and so doubling, the memory for one subject.
  void expect_longest(std::size_t rows) { visited_.reserve(rows); }

  // Subjects come by number, and each one's rows in the order added. `visit` may change its copy of them.
  void for_each_subject(const std::function<void(std::vector<LabRow>&)>& visit);

 private:
  void sort_waiting();
  void spill();

  std::size_t rows_in_memory_;
  std::vector<LabRow> waiting_;
  std::vector<LabRow> spare_;    // room to sort them in
  std::vector<LabRow> visited_;  // kept between passes, since fresh memory costs more than filling it
  std::fstream file_;
  std::size_t spilled_runs_ = 0;  // each sorted, and rows_in_memory_ long
};

}  // namespace relata

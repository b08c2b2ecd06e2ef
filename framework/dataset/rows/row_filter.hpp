// Rows that hold no data of their own, or that the user does not want.
#pragma once

#include "dataset/rows/columns.hpp"

namespace relata {

class RowFilter {
 public:
  RowFilter(const TableReader& reader, const Columns& columns, const Recipe& recipe)
      : reader_(reader), columns_(columns), recipe_(recipe) {}

  // Null, or else why the reader's present row is left out. Ask once for each row.
  const char* reason_to_skip();

 private:
  [[nodiscard]] bool repeats_header() const;
  bool starts_with_statistic();
  bool sums_up_subjects();

  const TableReader& reader_;
  const Columns& columns_;
  const Recipe& recipe_;
  std::string ordinary_start_;  // the last first cell that named no statistic
  bool follows_summary_ = false;
};

}  // namespace relata

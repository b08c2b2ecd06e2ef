// Columns that were not recognised, but behave like ones that matter.
#pragma once

#include <set>

#include "dataset/rows/intake.hpp"

namespace relata {

class UnusedColumns {
 public:
  UnusedColumns(const TableReader& reader, const Columns& columns, const Recipe& recipe);

  // The reader's present row, as it was read.
  void hear(const LabRow& row) {
    if (!names_.empty()) hear_names();
    if (is_given(row.correct) && !keys_.empty()) hear_keys(row.correct == Answer::yes);
  }

  // Refuses a file whose subjects would be merged, and adds to the intake's blanks.
  void conclude(Intake& intake) const;

 private:
  // A subject's name stands on one long stretch of rows, and never again.
  struct Names {
    std::size_t place;
    std::string current;
    std::int64_t stretch = 0;
    std::set<std::string, std::less<>> earlier;
    std::int64_t first_change = 0;  // a line

    bool still_fits(std::string_view cell, std::int64_t line);
  };
  struct Keys {
    std::size_t place;
    Blanks blanks;
  };

  void hear_names();
  void hear_keys(bool was_correct);

  const TableReader& reader_;
  const Columns& columns_;
  std::vector<Names> names_;
  std::vector<Keys> keys_;
};

}  // namespace relata

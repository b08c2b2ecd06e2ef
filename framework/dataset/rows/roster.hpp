// Numbers the subjects, and the settings that their rows belong to, across all files.
#pragma once

#include <map>

#include "dataset/rows/row_cells.hpp"

namespace relata {

class Roster {
 public:
  explicit Roster(Intake& intake) : intake_(intake) {}

  void begin_file();

  // Of the present row. Both add to the intake what is new, and refuse what passes a limit.
  std::uint32_t subject_of(RowCells& cells);
  std::uint32_t setting_of(RowCells& cells);

 private:
  std::uint32_t label_of(RowCells& cells, Field field);
  std::uint32_t subject_label(RowCells& cells);
  std::uint32_t agent_of(const RowCells& cells);
  void note_change(const RowCells& cells, std::uint32_t subject, std::uint32_t condition);

  Intake& intake_;
  IntegerMap subjects_;
  IntegerMap settings_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> agents_;  // by run and agent, in this file
  std::optional<std::uint32_t> previous_subject_;
};

}  // namespace relata

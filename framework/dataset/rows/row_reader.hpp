// From the rows of files to LabRows.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

class RowCells;

class RowReader {
 public:
  RowReader(Intake& intake, const Recipe& recipe) : intake_(intake), recipe_(recipe) {}

  // Adds the rows below the header of the intake's last file, calling `tick` now and then.
  void read(TableReader& reader, const Columns& columns, const std::function<void()>& tick);

 private:
  using Pair = std::pair<std::string_view, std::string_view>;

  [[nodiscard]] const char* reason_to_skip(const TableReader& reader, const Columns& columns) const;
  void leave_out(std::int64_t line, const char* reason);

  // Null, or else why the row is left out.
  const char* read_items(RowCells& cells, LabRow& row);
  void read_ranked(RowCells& cells, LabRow& row);
  void read_response(RowCells& cells, LabRow& row);
  static void read_summary(RowCells& cells, LabRow& row);
  [[nodiscard]] Answer is_first(std::string_view item) const;
  Item item_id(const RowCells& cells, std::string_view name);
  std::uint32_t subject_id(RowCells& cells, std::uint32_t agent);
  std::uint32_t agent_id(const TableReader& reader, const Columns& columns);
  std::uint32_t setting_id(RowCells& cells);

  Intake& intake_;
  const Recipe& recipe_;
  bool verbatim_ = false;
  Pair shown_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> agent_ids_;  // by run and agent, in this file
  bool shown_by_side_ = false;
  std::unordered_map<std::uint64_t, std::uint32_t> subject_ids_;
  std::map<Intake::Setting, std::uint32_t> setting_ids_;
  std::optional<std::uint32_t> previous_subject_;
};

}  // namespace relata

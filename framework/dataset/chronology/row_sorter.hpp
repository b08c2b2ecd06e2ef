// Orders one subject's rows by their session, block and trial numbers, as far as those give one clear order.
#pragma once

#include <span>

#include "dataset/rows/intake.hpp"

namespace relata {

bool is_in_file_order(std::span<const LabRow> rows);

class RowSorter {
 public:
  // Refuses a recipe whose phases are not those of the rows.
  RowSorter(const Intake& intake, const Recipe& recipe);

  // True if the numbers or the recipe settle the order of the phases, false if the file's order does.
  // Refuses rows that are evidently out of order if nothing gives the true one.
  bool sort(std::vector<LabRow>& rows) const;

 private:
  using Rows = std::vector<LabRow>;
  // The rows of one file, list, session and phase.
  using Parts = std::vector<Rows>;
  struct Setting {
    std::uint32_t list;
    std::uint32_t session;
    std::int32_t session_number;  // or unnumbered
    std::size_t phase;            // its place in the recipe's phases, if there are any
  };

  bool sort_by_numbers(Rows& rows) const;
  bool sort_if_clear(Rows& rows, bool by_session, bool by_block) const;
  void untangle(Parts& parts, const Rows& rows, const std::vector<std::size_t>& part_of_row) const;
  [[noreturn]] void refuse(const Rows& rows, std::string_view lack, std::string_view remedy) const;
  void sort_sessions(Parts& parts) const;
  void sort_phases(Parts& parts) const;
  [[nodiscard]] const Setting& setting_of(const Rows& part) const { return settings_[part.front().setting]; }

  const Intake& intake_;
  bool has_phase_order_;
  bool trials_may_name_stimuli_;
  std::vector<Setting> settings_;
};

}  // namespace relata

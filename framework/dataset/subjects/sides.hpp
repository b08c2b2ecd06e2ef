// Whether the order in which rows list their items is that of the screen.
#pragma once

#include <span>

#include "dataset/rows/intake.hpp"

namespace relata {

class Sides {
 public:
  explicit Sides(const Intake& intake) : by_file_(intake.files.size()) {}

  // One subject's rows, and their trials with the items as listed.
  void hear(const Intake& intake, std::span<const LabRow> rows, std::span<const Trial> trials);

  // How the rows were tidied, if they evidently were. Their order then gives the answer away, and must be drawn anew.
  [[nodiscard]] std::optional<std::string_view> tidying(const Intake& intake) const;

 private:
  struct Count {
    std::int64_t all = 0;
    std::int64_t some = 0;
    void add(bool holds) {
      ++all;
      some += holds ? 1 : 0;
    }
    [[nodiscard]] bool never(std::int64_t enough) const { return all >= enough && some == 0; }
    [[nodiscard]] bool never_varies(std::int64_t enough) const { return all >= enough && (some == 0 || some == all); }
  };

  std::vector<Count> by_file_;  // rows, and those with the better item first
  Count repeats_;               // of pairs, and those the other way round
  bool any_subject_is_one_way_ = false;
};

}  // namespace relata

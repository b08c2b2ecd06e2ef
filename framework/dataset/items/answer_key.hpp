// Which item of each pair was the better in each phase: from the user's order, the rows themselves, or the names.
#pragma once

#include "dataset/items/evidence.hpp"
#include "dataset/items/item_names.hpp"

namespace relata {

class AnswerKey {
 public:
  // Refuses rows that contradict each other or the order. Fills in the design's items and lists, and its phases'
  // orders.
  AnswerKey(Intake& intake, const Recipe& recipe, Design& design, const std::vector<std::uint16_t>& segment_of_setting);

  struct Shown {
    Item first;
    Item second;
    bool first_is_better;
  };
  [[nodiscard]] Shown shown_in(const LabRow& row) const {
    const auto [first, second] = items_.items_of(row);
    const Verdict& verdict = verdicts_[places_.find(key_of(phase_of_setting_[row.setting], first, second))];
    if (!verdict.is_stated) require_no_answer(row);
    return {first, second, verdict.winner == first};
  }

  // Whether the names alone say what is correct, with nothing in the file or from the user to confirm it.
  [[nodiscard]] bool is_assumed() const { return is_assumed_; }
  [[nodiscard]] const std::string& origin() const { return origin_; }

  // The options that would confirm the orders, and turn them round.
  [[nodiscard]] const std::string& option() const { return option_; }
  [[nodiscard]] const std::string& reversed_option() const { return reversed_option_; }

 private:
  struct Verdict {
    int phase;
    Item winner;
    Item loser;
    bool is_stated = false;  // by some row, which is then at this file and line
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };

  // The same for either order of the items, without a branch on which is the lower.
  static std::uint64_t key_of(std::uint64_t phase, std::uint64_t one, std::uint64_t other) {
    return phase << 40 | (one + other) << 24 | one * other;
  }
  void require_no_answer(const LabRow& row) const;
  void choose_orders(const Recipe& recipe);
  void hear(const LabRow& row);
  [[nodiscard]] const Verdict* first_against(const std::vector<Order>& orders) const;
  [[nodiscard]] std::string place_of(const Verdict& verdict) const;
  [[nodiscard]] std::vector<Pairs> wins_by_phase() const;
  void settle_verdicts();
  void drop_unshown_orders();
  [[nodiscard]] std::string option_for(const std::vector<Order>& orders) const;

  Intake& intake_;
  Design& design_;
  ItemNames items_;
  std::vector<int> phase_of_setting_;
  std::vector<Verdict> verdicts_;
  IntegerMap places_;         // in verdicts_
  bool is_declared_ = false;  // some column names the better item outright
  bool is_assumed_ = false;
  std::string origin_;
  std::string option_;
  std::string reversed_option_;
};

}  // namespace relata

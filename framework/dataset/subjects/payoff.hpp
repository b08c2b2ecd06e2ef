// What each trial paid, and whether it had feedback at all. Only whole columns show what their empty cells mean.
#pragma once

#include "dataset/rows/intake.hpp"
#include "dataset/subjects/unpaid_pairs.hpp"

namespace relata {

// How often something holds, on correct trials and on errors.
struct ByOutcome {
  std::int64_t right = 0;
  std::int64_t wrong = 0;
  void count(bool holds, bool was_correct) {
    right += static_cast<int>(holds) & static_cast<int>(was_correct);
    wrong += static_cast<int>(holds) & static_cast<int>(!was_correct);
  }
  [[nodiscard]] std::int64_t total() const { return right + wrong; }
};

class Payoff {
 public:
  // Refuses a recipe that denies feedback to a phase which the rows lack.
  Payoff(Intake& intake, const Recipe& recipe);

  // Hear every answered trial, then settle, which leaves out or refuses a guessed column that is unclear.
  void hear(const LabRow& row, const Trial& trial);
  void settle();
  [[nodiscard]] bool pays_errors_alone() const;

  [[nodiscard]] double reward_of(const LabRow& row, const Trial& trial) const;

 private:
  struct Counts {
    ByOutcome all, with_amount, paid, with_feedback_cell, with_feedback;
  };
  enum class FeedbackSign : std::uint8_t { says_yes, is_filled, setting_has_any };

  // Over the settings where `shown` ever holds, or over all.
  [[nodiscard]] ByOutcome sum(ByOutcome Counts::*what, ByOutcome Counts::*shown = &Counts::all) const;
  [[nodiscard]] bool has_feedback(const LabRow& row, const Trial& trial) const;
  void settle_feedback();
  void settle_amount(Field field);
  void refuse_running_total() const;
  void question_unpaid_pairs(Field field) const;
  void judge_blanks(Field field, ByOutcome Counts::*filled);

  Intake* intake_;
  std::vector<Counts> counts_;                 // by setting
  std::vector<std::uint8_t> phase_gave_none_;  // by label, as the recipe says
  bool unpaid_gave_none_ = false;
  UnpaidPairs unpaid_;
  // Of the amount, from one correct trial to another straight after it.
  double previous_amount_ = missing;
  std::int64_t rises_ = 0;
  std::int64_t falls_ = 0;
  FeedbackSign sign_ = FeedbackSign::says_yes;
  bool blank_error_is_zero_ = false;
};

}  // namespace relata

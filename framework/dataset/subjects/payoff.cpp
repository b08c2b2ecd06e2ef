#include "dataset/subjects/payoff.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relata {

using enum Field;

Payoff::Payoff(Intake& intake, const Recipe& recipe)
    : intake_(&intake), counts_(intake.settings.size()), phase_gave_none_(intake.labels[phase].names.size()) {
  const Words& phases = intake.labels[phase].names;
  for (const auto& name : recipe.no_feedback) {
    const auto found = std::ranges::find_if(phases, [&](const auto& each) { return same_label(each, name); });
    if (found != phases.end()) {
      phase_gave_none_[found - phases.begin()] = 1;
    } else if (same_label(name, "unpaid")) {
      unpaid_gave_none_ = true;
    } else {
      throw BadInput("--no-feedback: {}", unknown("phase", name, intake.has(phase) ? phases : Words{}));
    }
  }
}

void Payoff::hear(const LabRow& row, const Trial& trial) {
  const bool was_correct = trial.correct();
  const std::uint32_t its_phase = intake_->settings[row.setting].phase;
  if (phase_gave_none_[its_phase]) return;
  if (!std::isnan(row.amount)) {
    unpaid_.hear(its_phase, trial, row.amount);
    const double amount = was_correct ? row.amount : missing;
    rises_ += amount > previous_amount_ ? 1 : 0;
    falls_ += amount < previous_amount_ ? 1 : 0;
    previous_amount_ = amount;
  }
  Counts& counts = counts_[row.setting];
  counts.all.count(true, was_correct);
  counts.with_amount.count(!std::isnan(row.amount), was_correct);
  counts.paid.count(row.amount > 0, was_correct);
  counts.with_feedback_cell.count(is_given(row.feedback), was_correct);
  counts.with_feedback.count(row.feedback == Answer::yes, was_correct);
}

ByOutcome Payoff::sum(ByOutcome Counts::*what, ByOutcome Counts::*shown) const {
  ByOutcome result;
  for (const Counts& counts : counts_) {
    if ((counts.*shown).total() == 0) continue;
    result.right += (counts.*what).right;
    result.wrong += (counts.*what).wrong;
  }
  return result;
}

// A guessed column that is mostly empty stands if its blanks line up with phases, sessions or lists.
void Payoff::judge_blanks(Field field, ByOutcome Counts::*filled) {
  const Column& column = intake_->columns[field];
  const auto cells = sum(filled).total();
  if (!column.guessed || 2 * cells >= sum(&Counts::all, filled).total()) return;
  if (10 * cells < sum(&Counts::all).total()) return intake_->leave_out(field, "it is mostly empty");
  throw BadInput(
      "{0}: '{1}' is empty on most trials, and not just in whole phases. If those had no feedback, give --map {2}={3}; "
      "if the column should be ignored, --map {2}=none",
      intake_->files[0].path.string(), column.name, name_of(field), shell_word(column.name));
}

void Payoff::settle_feedback() {
  const Column& column = intake_->columns[feedback];
  const ByOutcome all = sum(&Counts::all);
  const ByOutcome filled = sum(&Counts::with_feedback_cell);
  const ByOutcome yes = sum(&Counts::with_feedback);
  // Many programs log what the feedback said, so that 0 is an error rather than a trial without feedback.
  if (column.guessed && yes.wrong == 0 && yes.right > 0) {
    const ByOutcome where_given = sum(&Counts::all, &Counts::with_feedback);
    if (yes.right == all.right && all.wrong > 1) {
      return intake_->leave_out(feedback, "it says whether the answer was correct, not whether feedback was given");
    }
    if (yes.right == where_given.right && where_given.wrong > 1) {
      sign_ = FeedbackSign::setting_has_any;
      intake_->notes.push_back(
          fmt::format("'{}' says whether the answer was correct. Taken to have no feedback: {} in phases or sessions "
                      "where it never does.",
                      column.name, counted(all.total() - where_given.total(), "trial")));
      return;
    }
    constexpr int many_errors = 20;
    if (yes.right == filled.right && filled.wrong > 1) {
      sign_ = FeedbackSign::is_filled;
    } else if (where_given.wrong >= many_errors) {
      throw BadInput(
          "{0}: '{1}' marks some correct trials and no error, so it may say what the feedback was. If it says whether "
          "there was any, give --map feedback={2}; if every trial had feedback, --map feedback=none",
          intake_->files[0].path.string(), column.name, shell_word(column.name));
    }
  }
  if (sign_ == FeedbackSign::says_yes) judge_blanks(feedback, &Counts::with_feedback_cell);
  if (const auto blank = all.total() - filled.total(); intake_->has(feedback) && blank > 0) {
    intake_->notes.push_back(
        fmt::format("Feedback is empty on {}, which were taken to have none.", counted(blank, "trial")));
  }
}

bool Payoff::pays_errors_alone() const {
  const ByOutcome filled = sum(&Counts::with_amount);
  const ByOutcome paid = sum(&Counts::paid);
  return filled.wrong > 0 && filled.right > 0 && paid.wrong == filled.wrong && paid.right == 0;
}

// A total rises with each correct trial and stands through errors, where a bonus for a streak would not.
void Payoff::refuse_running_total() const {
  constexpr std::int64_t enough_rises = 10;
  if (rises_ < enough_rises + 4 * falls_ || 2 * sum(&Counts::paid).wrong < sum(&Counts::with_amount).wrong) return;
  throw BadInput(
      "{}: '{}' rises from one correct trial to the next, so it is a running total and not each trial's reward. Give "
      "--map reward=none for a reward of 1 when correct, and --no-feedback PHASE for any phase without feedback",
      intake_->files[0].path.string(), intake_->columns[reward].name);
}

void Payoff::question_unpaid_pairs(Field field) const {
  const auto finding = unpaid_.beyond_chance();
  if (!finding || unpaid_gave_none_ || intake_->has(feedback)) return;
  const std::string& name = intake_->labels[phase].names[finding->phase];
  const bool is_whole = finding->is_all_of_phase && !name.empty();
  throw BadInput(
      "{}: '{}' is always 0 {}, even on {}, which a fit would take as losses. If there was no feedback there, give "
      "--no-feedback {}; if subjects were shown that they got nothing, --set feedback=yes",
      intake_->files[0].path.string(), intake_->columns[field].name,
      is_whole ? fmt::format("in the phase '{}'", name) : "for some pairs",
      counted(finding->correct_trials, "correct trial"), is_whole ? shell_word(name) : "unpaid");
}

void Payoff::settle_amount(Field field) {
  const Column& column = intake_->columns[field];
  const ByOutcome filled = sum(&Counts::with_amount);
  const ByOutcome where_given = sum(&Counts::all, &Counts::with_amount);
  blank_error_is_zero_ = filled.wrong == 0 && filled.right == where_given.right;
  if (!blank_error_is_zero_) judge_blanks(field, &Counts::with_amount);
  if (!column) return;
  if (field == reward) refuse_running_total();
  question_unpaid_pairs(field);
  if (field == reward && column.guessed && filled.wrong > 0 && sum(&Counts::paid).wrong == filled.wrong) {
    throw BadInput(
        "{0}: '{1}' is positive on every error. If it is the amount on offer, give --map reward_offered={2}; if it "
        "was received, --map reward={2}",
        intake_->files[0].path.string(), column.name, shell_word(column.name));
  }
  auto blank = sum(&Counts::all).total() - filled.total();
  if (blank_error_is_zero_) {
    // Where a subject made only errors, an empty column shows nothing.
    auto zeros = where_given.wrong;
    for (const Counts& counts : counts_) zeros += counts.all.right == 0 ? counts.all.wrong : 0;
    if (zeros > 0) {
      intake_->notes.push_back(
          fmt::format("Reward is empty on {}, and was taken as 0 there.", counted(zeros, "error")));
    }
    blank -= zeros;
  }
  if (blank > 0) {
    intake_->notes.push_back(
        fmt::format("Reward is empty on {}, which were taken to have no feedback.", counted(blank, "trial")));
  }
}

void Payoff::settle() {
  Words without;
  for (std::size_t each = 0; each < phase_gave_none_.size(); ++each) {
    if (phase_gave_none_[each]) without.push_back(intake_->labels[phase].names[each]);
  }
  if (unpaid_gave_none_) without.emplace_back("pairs that never pay in a phase");
  if (!without.empty()) intake_->notes.push_back(fmt::format("No feedback, as given: {}.", join(without)));
  if (intake_->has(feedback)) settle_feedback();
  for (const Field field : {reward, reward_offered}) {
    if (intake_->has(field)) settle_amount(field);
  }
  if (intake_->has(reward) || intake_->has(reward_offered)) return;
  intake_->notes.push_back(
      fmt::format("Assumed: reward was 1 when correct and else 0{}.",
                  intake_->has(feedback) || !without.empty() ? "" : ", with feedback on every trial"));
}

bool Payoff::has_feedback(const LabRow& row, const Trial& trial) const {
  const std::uint32_t its_phase = intake_->settings[row.setting].phase;
  if (phase_gave_none_[its_phase] || (unpaid_gave_none_ && unpaid_.holds(its_phase, trial))) return false;
  if (!intake_->has(feedback)) return true;
  if (sign_ == FeedbackSign::setting_has_any) return counts_[row.setting].with_feedback.total() > 0;
  return sign_ == FeedbackSign::is_filled ? is_given(row.feedback) : row.feedback == Answer::yes;
}

double Payoff::reward_of(const LabRow& row, const Trial& trial) const {
  if (!has_feedback(row, trial)) return missing;
  if (intake_->columns.is_export && intake_->has(reward)) return row.amount;
  if (!trial.answered()) return missing;
  if (!intake_->has(reward) && !intake_->has(reward_offered)) return static_cast<double>(trial.correct());
  if (std::isnan(row.amount)) {
    const Counts& counts = counts_[row.setting];
    return blank_error_is_zero_ && counts.with_amount.right == counts.all.right ? 0 : missing;
  }
  return intake_->has(reward) || trial.correct() ? row.amount : 0;
}

}  // namespace relata

#include "dataset/rows/column_health.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relata {
namespace {

using enum Field;

bool can_do_without(const Intake& intake, Field field) {
  const auto has = [&](Field other) { return other != field && intake.has(other); };
  if (gives_response(field)) return has(chosen) || has(correct) || has(chose_left);
  if (field == pair) return has(left) || (has(better) && has(worse));
  if (field == better || field == worse) return has(left) || (has(pair) && !(intake.has(better) && intake.has(worse)));
  return !gives_items(field) && field != subject;
}

void judge_column(Intake& intake, Field field) {
  const auto& [filled, faulty, first_fault, dispute] = intake.health[field];
  const bool is_doubtful = intake.columns[field].guessed && !intake.columns.is_export && can_do_without(intake, field);
  const bool is_optional = !gives_items(field) && !gives_response(field);
  if (!dispute.empty()) {
    if (!is_doubtful || !is_optional) throw BadInput("{}", dispute);
    return intake.leave_out(field, dispute);
  }
  if (is_doubtful && 2 * faulty > filled) return intake.leave_out(field, first_fault);
  // Blanks in these may mean that there was no feedback, which Payoff judges.
  const bool blanks_may_speak = filled > 0 && (field == feedback || field == reward || field == reward_offered);
  const bool is_flag = field == missed || field == sides_lost;
  if (is_doubtful && is_optional && !is_flag && !blanks_may_speak && 2 * filled < intake.rows)
    return intake.leave_out(field, "it is mostly empty");
  if (faulty == 0) return;
  if (field != subject || faulty < filled) throw BadInput("{}", first_fault);
  intake.notes.push_back(
      fmt::format("The column '{}' is empty, so each file is one subject.", intake.columns[field].name));
}

// A program may never fill such a column, or these may be a test's rows alone.
void question_empty_payoff(const Intake& intake) {
  constexpr std::array fields{reward, reward_offered, feedback};
  const auto is_filled = [&](Field field) { return intake.health[field].filled > 0; };
  if (std::ranges::any_of(fields, is_filled)) return;
  const auto is_mapped = [&](Field field) { return intake.has(field) && !intake.columns[field].guessed; };
  if (std::ranges::any_of(fields, is_mapped)) return;
  for (const Field field : fields) {
    if (!intake.has(field)) continue;
    throw BadInput(
        "{0}: '{1}' is empty on every trial. If none had feedback, give --map {2}={3}; if all had, --map {2}=none",
        intake.files[0].path.string(), intake.columns[field].name, name_of(field),
        shell_word(intake.columns[field].name));
  }
}

void judge_condition(Intake& intake) {
  if (!intake.has(condition) || intake.condition_change.empty()) return;
  if (intake.columns[condition].guessed && intake.condition_changes_in_place) {
    return intake.leave_out(condition, intake.condition_change + ", and a subject has one condition");
  }
  throw BadInput(
      "{0}. If these are different subjects, give --map subject={1}+{2},condition={1}; if it is one subject, give "
      "--map phase={1} or --map condition=none",
      intake.condition_change, intake.columns[condition].name,
      intake.has(subject) ? intake.columns[subject].name : "COLUMN");
}

void note_respelling(Intake& intake, const Labels& labels, std::string_view noun) {
  if (labels.respelling.empty()) return;
  intake.notes.push_back(fmt::format("Spellings such as {} were taken as one {}.", labels.respelling, noun));
}

}  // namespace

void judge_columns(Intake& intake, const Recipe& recipe) {
  if (!intake.columns.is_export && recipe.no_feedback.empty()) question_empty_payoff(intake);
  for (const Field field : all_fields) {
    if (intake.has(field)) judge_column(intake, field);
  }
  judge_condition(intake);
  for (const Field field : all_fields) note_respelling(intake, intake.labels[field], name_of(field));
  note_respelling(intake, intake.items, "item");
}

}  // namespace relata

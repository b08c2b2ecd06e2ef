#include "dataset/subjects/sides.hpp"

#include <algorithm>

namespace relata {
namespace {

// So many rows in a row agree by chance once in 2^n times. Each file and each subject is a further chance.
constexpr std::int64_t enough_overall = 8;
constexpr std::int64_t enough_in_file = 20;
constexpr std::int64_t enough_in_subject = 40;

}  // namespace

void Sides::hear(const Intake& intake, std::span<const LabRow> rows, std::span<const Trial> trials) {
  for (std::size_t at = 0; at < rows.size(); ++at) by_file_[rows[at].file].add(trials[at].left_is_better);

  // In a cycle, after a reversal or with items in alphabetical order, a tidied pair is not always best first.
  Count repeats;
  IntegerMap first_met;
  for (std::size_t at = 0; at < rows.size() && repeats.some == 0; ++at) {
    const Trial& trial = trials[at];
    const std::uint64_t list = intake.list_of(rows[at]);
    const auto [low, high] = std::minmax(trial.left, trial.right);
    const std::size_t first = first_met.find_or_add((list * max_recorded_items + low) * max_recorded_items + high, at);
    if (first == at) continue;
    // A correction trial keeps its sides, whether or not it is marked as one.
    const Trial& before = trials[at - 1];
    if (before.correct() || before.left != trial.left || before.right != trial.right) {
      repeats.add(trials[first].left != trial.left);
    }
  }
  any_subject_is_one_way_ |= repeats.never(enough_in_subject);
  repeats_.all += repeats.all;
  repeats_.some += repeats.some;
}

std::optional<std::string_view> Sides::tidying(const Intake& intake) const {
  constexpr std::string_view by_rank = "the rows list items by rank";
  if (!intake.has(Field::left) && intake.has(Field::better) && intake.has(Field::worse)) return by_rank;
  if (intake.sides_lost == Answer::no) return std::nullopt;
  Count overall;
  for (const Count& file : by_file_) {
    if (file.never_varies(enough_in_file)) return by_rank;
    overall.all += file.all;
    overall.some += file.some;
  }
  if (overall.never_varies(intake.has(Field::left) ? enough_overall : 1)) return by_rank;
  if (!any_subject_is_one_way_ && !repeats_.never(enough_overall)) return std::nullopt;
  return "a subject's rows never list a pair both ways round (if the screen did not either, give --set sides_lost=no)";
}

}  // namespace relata

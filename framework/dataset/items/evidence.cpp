#include "dataset/items/evidence.hpp"

#include "support/error.hpp"

namespace relata {

void refuse_two_picks(const LabRow& row, const Intake& intake) {
  throw BadInput("{}: the columns '{}' and '{}' contradict each other", intake.place_of(row),
                 intake.columns[Field::chosen].name, intake.columns[Field::chose_left].name);
}

Answer first_is_better(const LabRow& row, const Intake& intake) {
  const Answer picked = first_is_picked(row, intake);
  const bool is_scored = is_given(picked) && is_given(row.correct) && !row.is_marked_missed();
  Answer verdict = is_scored ? answer_of(picked == row.correct) : Answer::blank;
  for (const Answer claim : {row.first_is_better, row.first_is_greater}) {
    if (!is_given(claim)) continue;
    if (is_given(verdict) && verdict != claim) {
      throw BadInput("{}: the item and response columns contradict each other on which item is the better",
                     intake.place_of(row));
    }
    verdict = claim;
  }
  return verdict;
}

}  // namespace relata

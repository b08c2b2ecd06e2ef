// One row of a lab's file, read but not yet judged: which item is better is known only once all rows are in.
#pragma once

#include <cstdint>

#include "record/trial.hpp"

namespace relata {

// Yes or no; or, of a row's two items, the first or not.
enum class Answer : std::uint8_t { no, yes, blank, no_response };

inline Answer answer_of(bool truth) { return static_cast<Answer>(truth); }
inline bool is_given(Answer answer) { return answer <= Answer::yes; }
inline Answer opposite(Answer answer) { return is_given(answer) ? answer_of(answer == Answer::no) : answer; }

struct LabRow {
  std::uint32_t subject = 0;
  std::uint32_t setting = 0;  // its list, session and phase
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::int32_t block = unnumbered;
  std::int32_t trial = unnumbered;  // in a summary table, how many trials the row stands for
  Item first = 0;                   // the left item, if the file has sides; or a distance
  Item second = 0;
  Answer first_is_better = Answer::blank;   // by `better` and `worse`
  Answer first_is_greater = Answer::blank;  // by a pair such as B>D
  Answer first_is_chosen = Answer::blank;
  Answer chose_left = Answer::blank;
  Answer correct = Answer::blank;
  Answer missed = Answer::blank;
  Answer has_key = Answer::blank;
  Answer correction = Answer::blank;
  Answer feedback = Answer::blank;
  double amount = missing;  // the reward, or a summary's accuracy
  double rt = missing;
  double p_left = missing;

  [[nodiscard]] bool is_marked_missed() const { return missed == Answer::yes || has_key == Answer::no; }
};

}  // namespace relata

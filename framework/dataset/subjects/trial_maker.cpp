#include <algorithm>
#include <cmath>

#include "dataset/subjects/payoff.hpp"
#include "dataset/subjects/sides.hpp"
#include "dataset/subjects/subject_maker.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace relata {
namespace {

using enum Field;

// E-Prime, for one, logs a response time of 0 where there was no response.
bool lacks_rt(const LabRow& row) { return std::isnan(row.rt) || row.rt <= 0; }

// What only all trials together show.
struct Survey {
  Payoff payoff;
  Sides sides;
  ByOutcome answered;
  ByOutcome without_rt;
  std::int64_t marked_missed = 0;
};

class TrialMaker : public SubjectMaker {
 public:
  TrialMaker(Intake& intake, Layout& layout, const Recipe& recipe, std::uint64_t seed)
      : SubjectMaker(intake),
        segments_(layout.segment_of_setting),
        key_(layout.key.value()),
        seed_(seed),
        survey_(survey(intake, recipe)) {
    if (!intake.columns.is_export) {
      settle_misses(intake, recipe);
      question_rewarded_errors();
      survey_.payoff.settle();
    }
    const auto tidying = survey_.sides.tidying(intake);
    draws_sides_ = tidying.has_value();
    layout.design.sides_known = !tidying && intake.sides_lost != Answer::yes;
    if (tidying) {
      intake.notes.push_back(
          fmt::format("Sides are lost: {}. Left and right were drawn from seed {}.", *tidying, seed));
    } else if (!layout.design.sides_known) {
      intake.notes.emplace_back("Sides are lost, as sides_lost says, so left and right say nothing about the screen.");
    }
  }

 private:
  Survey survey(Intake& intake, const Recipe& recipe) const {
    Survey found{Payoff(intake, recipe), Sides(intake)};
    std::vector<Trial> trials;
    intake.for_each_subject([&](const std::vector<LabRow>& rows) {
      list_choices(rows, trials);
      found.sides.hear(intake, rows, trials);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        found.marked_missed += rows[at].missed == Answer::yes ? 1 : 0;
        if (!trials[at].answered()) continue;
        const bool was_correct = trials[at].correct();
        found.answered.count(true, was_correct);
        found.without_rt.count(lacks_rt(rows[at]), was_correct);
        found.payoff.hear(rows[at], trials[at]);
      }
    });
    return found;
  }

  void settle_misses(Intake& intake, const Recipe& recipe) {
    constexpr int many = 20;
    if (intake.columns[missed].guessed && survey_.marked_missed >= many && survey_.answered.wrong == 0) {
      intake.leave_out(missed, "it marks every error, as a penalty would");
      survey_ = survey(intake, recipe);
    }
    // Many programs score a timeout as 0, and then only the lack of a response time tells it from an error.
    if (std::ranges::any_of(std::array{chosen, chose_left, missed, response_key},
                            [&](Field field) { return intake.has(field); }))
      return;
    const ByOutcome& untimed = survey_.without_rt;
    blank_rt_is_missed_ = intake.has(rt) && untimed.right == 0 && untimed.wrong > 0 && survey_.answered.right > 0;
    if (!blank_rt_is_missed_) return question_blanks_on_errors();
    intake.notes.push_back(fmt::format(
        "Taken as missed: {} with a response time that is empty, or 0 or less. To score them, give --map rt=none.",
        counted(untimed.wrong, "error")));
  }

  // A column that is empty on every error, such as points, says nothing of timeouts.
  void question_blanks_on_errors() const {
    const ByOutcome& answered = survey_.answered;
    const double errors = static_cast<double>(answered.wrong) / static_cast<double>(answered.total());
    for (const auto& [name, blanks] : intake_.blanks) {
      if (blanks.right > 0 || blanks.wrong >= answered.wrong || std::pow(errors, blanks.wrong) > 0.01) continue;
      throw BadInput(
          "{0}: '{1}' is empty on {2}, such as this one, and on no correct trial. If there was no response on those, "
          "give --map response_key={3}; to score them as errors, --map response_key=none",
          blanks.first_place, name, counted(blanks.wrong, "error"), shell_word(name));
    }
  }

  void question_rewarded_errors() const {
    const Column& column = intake_.columns[reward];
    if (!column.guessed || !key_.is_assumed() || intake_.has(correct) || !survey_.payoff.pays_errors_alone()) return;
    throw BadInput(
        "{}: '{}' is positive on every error and on no correct trial. Is the order reversed? If so, give {}; if not, "
        "{}",
        intake_.files[0].path.string(), column.name, key_.reversed_option(), key_.option());
  }

  // All but the reward. Sides and outcomes are as good as random, so nothing here branches on them.
  void list_choices(const std::vector<LabRow>& rows, std::vector<Trial>& trials) const {
    const bool names_pick = intake_.has(chosen) || intake_.has(chose_left);
    Random sides(seed_, rows.front().subject + 1, "imported sides");
    trials.resize(rows.size());
    for (auto trial = trials.begin(); const LabRow& row : rows) {
      const auto [first, second, first_is_better] = key_.shown_in(row);
      Answer picked = first_is_picked(row, intake_);
      if (!names_pick && is_given(row.correct)) picked = answer_of((row.correct == Answer::yes) == first_is_better);
      const bool timed_out = blank_rt_is_missed_ && lacks_rt(row);
      const bool is_missed =
          !is_given(picked) || row.is_marked_missed() || row.correct == Answer::no_response || timed_out;
      const bool turns = draws_sides_ && first_is_better != (sides.below(2) == 0);
      const std::array items{first, second};
      static_assert(static_cast<Response>(true) == Response::left);
      *trial++ = {.segment = segments_[row.setting],
                  .left = items[turns ? 1 : 0],
                  .right = items[turns ? 0 : 1],
                  .response = is_missed ? Response::missed : static_cast<Response>((picked == Answer::yes) != turns),
                  .left_is_better = first_is_better != turns,
                  .correction = row.correction == Answer::yes,
                  .block = row.block,
                  .number = row.trial,
                  .p_left = row.p_left,
                  .rt = timed_out ? missing : row.rt};
    }
  }

  void fill(Subject& subject, const std::vector<LabRow>& rows) const override {
    list_choices(rows, subject.trials);
    for (auto row = rows.begin(); Trial & trial : subject.trials) {
      trial.reward = survey_.payoff.reward_of(*row++, trial);
    }
  }

  const std::vector<std::uint16_t>& segments_;  // by setting
  const AnswerKey& key_;
  std::uint64_t seed_;
  bool blank_rt_is_missed_ = false;
  bool draws_sides_ = false;
  Survey survey_;  // made with the members above
};

}  // namespace

std::unique_ptr<SubjectMaker> trial_maker(Intake& intake, Layout& layout, const Recipe& recipe, std::uint64_t seed) {
  return std::make_unique<TrialMaker>(intake, layout, recipe, seed);
}

}  // namespace relata

#include "dataset/subjects/subject_maker.hpp"

#include <algorithm>
#include <numeric>

#include "dataset/chronology/chronology.hpp"
#include "dataset/items/own_orders.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace relata {
namespace {

using enum Field;

// E-Prime, for one, logs a response time of 0 where there was no response.
bool lacks_rt(const LabRow& row) { return std::isnan(row.rt) || row.rt <= 0; }

// A file that always lists the better item first, or always last, has lost its sides.
struct Sides {
  std::int64_t rows = 0;
  std::int64_t better_first = 0;
  [[nodiscard]] bool are_sorted(std::int64_t enough) const {
    return rows >= enough && (better_first == 0 || better_first == rows);
  }
};

}  // namespace

SubjectMaker::SubjectMaker(Intake& intake, const Recipe& recipe, const std::string& name, std::uint64_t seed)
    : intake_(intake), seed_(seed), design_{.name = name}, payoff_(intake) {
  lay_out_segments(put_in_order_of_time(intake, recipe));
  if (recipe.order_source == OrderSource::subject && !intake.has(distance)) rank_within_subjects(intake);
  if (!intake.has(distance)) key_.emplace(intake, recipe, design_, segment_of_setting_);
  if (intake.has(distance) && !recipe.orders.empty()) design_.items = recipe.orders[0];
  intake.columns.is_summary() ? survey_summary() : survey_trials();
  if (intake.agents.size() > 1) {
    intake.notes.push_back(
        "The file holds several agents. Each is a condition, and its subjects' names start with it.");
  }
}

void SubjectMaker::lay_out_segments(const std::vector<std::uint32_t>& settings) {
  std::map<Words, std::uint16_t> segments;
  std::map<std::string, int> phases;
  segment_of_setting_.resize(settings.size());
  for (const auto setting : settings) {
    const auto label = [&](Field field, std::size_t part) {
      return intake_.has(field) ? intake_.labels[field].names[intake_.settings[setting][part]] : "";
    };
    const Words labels{label(list, 0), label(session, 1), label(phase, 2)};
    const auto [its_phase, is_new_phase] = phases.try_emplace(labels[2], phases.size());
    if (is_new_phase) design_.phases.push_back({.name = labels[2]});
    const auto [segment, is_new] = segments.try_emplace(labels, segments.size());
    if (is_new) design_.segments.push_back({labels[0], labels[1], its_phase->second});
    segment_of_setting_[setting] = segment->second;
  }
}

void SubjectMaker::survey_trials() {
  ByOutcome all, without_rt;
  payoff_ = Payoff(intake_);
  std::int64_t flagged = 0;
  Sides overall;
  std::vector<Sides> by_file(intake_.files.size());
  intake_.for_each_subject([&](const std::vector<LabRow>& rows) {
    for (const LabRow& row : rows) {
      const Trial made = trial_of(row);
      for (Sides* sides : {&overall, &by_file[row.file]}) {
        ++sides->rows;
        sides->better_first += made.left_is_better ? 1 : 0;
      }
      flagged += row.missed == Answer::yes ? 1 : 0;
      if (!made.answered()) continue;
      all.count(true, made.correct());
      without_rt.count(lacks_rt(row), made.correct());
      payoff_.hear(row, made.correct());
    }
  });
  if (intake_.columns.is_export) return;

  Words& notes = intake_.notes;
  if (intake_.columns[missed].guessed && flagged >= 20 && all.wrong == 0) {
    intake_.leave_out(missed, "it marks every error, as a penalty would");
    return survey_trials();
  }
  payoff_.settle();

  // Many programs score a timeout as 0, and then only the lack of a response time tells it from an error.
  blank_rt_is_missed_ = intake_.has(rt) && !intake_.has(chosen) && !intake_.has(chose_left) && !intake_.has(missed) &&
                        without_rt.right == 0 && without_rt.wrong > 0 && all.right > 0;
  if (blank_rt_is_missed_) {
    notes.push_back(fmt::format(
        "Taken as missed: {} with a response time that is empty, or 0 or less. To score them, give --map rt=none.",
        counted(without_rt.wrong, "error")));
  }

  const bool has_sides = intake_.has(left) || !(intake_.has(better) && intake_.has(worse));
  design_.sides_known = has_sides && !overall.are_sorted(intake_.has(left) ? 8 : 1) &&
                        std::ranges::none_of(by_file, [](const Sides& sides) { return sides.are_sorted(20); });
  if (!design_.sides_known) {
    notes.push_back(
        fmt::format("Sides are lost: the rows list items by rank. Left and right were drawn from seed {}.", seed_));
  }
}

void SubjectMaker::survey_summary() {
  LabRow highest{.amount = 0};
  Item longest = 0;
  std::int64_t empty = 0;
  intake_.for_each_subject([&](const std::vector<LabRow>& rows) {
    for (const LabRow& row : rows) {
      if (row.amount > highest.amount) highest = row;
      longest = std::max(longest, row.first);
      empty += std::isnan(row.amount) || (intake_.has(n) && row.trial <= 0) ? 1 : 0;
    }
  });
  if (empty > 0)
    intake_.notes.push_back(fmt::format("Not counted: {} with no accuracy or no trials.", counted(empty, "row")));
  if (highest.amount > 1) {
    if (highest.amount <= 50) {
      throw BadInput("{}: accuracy is {}, and never above 50; give proportions or percentages, not counts",
                     intake_.place_of(highest), highest.amount);
    }
    full_accuracy_ = 100;
    intake_.notes.emplace_back("Accuracy was read as percentages.");
  }
  design_.sides_known = false;
  if (key_) return;
  if (design_.items.empty()) {
    design_.items = lettered_items(longest + 1);
    intake_.notes.push_back(fmt::format("Assumed from the longest distance: the list has {}. --order can name more.",
                                        counted(longest + 1, "item")));
  }
  if (longest >= design_.items.size()) throw BadInput("--order has too few items for a distance of {}", longest);
  Order order(design_.items.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto& each : design_.phases) each.orders = {order};
}

Trial SubjectMaker::trial_of(const LabRow& row) const {
  const auto [first, second, first_is_better] = key()->shown_in(row);
  Answer picked = first_is_picked(row, intake_);
  const bool names_pick = intake_.has(chosen) || intake_.has(chose_left);
  if (!names_pick && is_given(row.correct)) picked = answer_of((row.correct == Answer::yes) == first_is_better);
  const bool timed_out = blank_rt_is_missed_ && lacks_rt(row);
  const bool is_missed =
      !is_given(picked) || row.missed == Answer::yes || row.correct == Answer::no_response || timed_out;
  Trial made{.segment = segment_of_setting_[row.setting],
             .left = first,
             .right = second,
             .response = is_missed               ? Response::missed
                         : picked == Answer::yes ? Response::left
                                                 : Response::right,
             .left_is_better = first_is_better,
             .correction = row.correction == Answer::yes,
             .block = row.block,
             .number = row.trial,
             .p_left = row.p_left,
             .rt = timed_out ? missing : row.rt};
  made.reward = payoff_.reward_of(row, made);
  return made;
}

Tally SubjectMaker::summary_of(const std::vector<LabRow>& rows) const {
  struct Scores {
    std::map<std::pair<Item, Item>, Score> pairs;
    std::map<std::int32_t, Score> blocks;
    std::map<std::int32_t, Score> distances;
  };
  std::map<std::uint16_t, Scores> segments;
  for (const LabRow& row : rows) {
    const std::int32_t trials = intake_.has(n) ? row.trial : 1;
    if (std::isnan(row.amount) || trials <= 0) continue;
    const Score score{static_cast<std::uint32_t>(trials), trials * row.amount / full_accuracy_};
    Scores& scores = segments[segment_of_setting_[row.setting]];
    if (row.block != unnumbered) scores.blocks[row.block] += score;
    if (key_) {
      const auto [first, second, first_is_better] = key_->shown_in(row);
      scores.pairs[first_is_better ? std::pair(first, second) : std::pair(second, first)] += score;
    } else {
      scores.distances[row.first] += score;
    }
  }
  Tally tally;
  for (const auto& [segment, scores] : segments) {
    SegmentTally& counts = tally.emplace_back(SegmentTally{.segment = segment});
    for (const auto& [items, score] : scores.pairs) {
      counts.pairs.push_back({.better = items.first, .worse = items.second, .score = score});
    }
    for (const auto& [number, score] : scores.blocks) counts.blocks.push_back({number, score});
    for (const auto& [number, score] : scores.distances) counts.distances.push_back({number, score});
  }
  return tally;
}

Subject SubjectMaker::make(const std::vector<LabRow>& rows) const {
  const Intake::Person& person = intake_.subjects[rows.front().subject];
  Subject made{.name = intake_.labels[subject].names[person.label],
               .condition = intake_.has(condition) ? intake_.labels[condition].names[person.condition] : ""};
  if (intake_.agents.size() > 1) {
    const std::string& agent = intake_.agents[person.agent];
    made.name = agent + "/" + made.name;
    made.condition = made.condition.empty() ? agent : agent + "/" + made.condition;
  }
  if (intake_.columns.is_summary()) {
    made.tally = summary_of(rows);
    return made;
  }

  Random sides(seed_, rows.front().subject + 1, "imported sides");
  made.trials.reserve(rows.size());
  for (const LabRow& row : rows) {
    Trial& added = made.trials.emplace_back(trial_of(row));
    if (design_.sides_known || added.left_is_better == (sides.below(2) == 0)) continue;
    std::swap(added.left, added.right);
    added.left_is_better = !added.left_is_better;
    if (added.answered()) added.response = added.chose_left() ? Response::right : Response::left;
  }

  return made;
}

}  // namespace relata

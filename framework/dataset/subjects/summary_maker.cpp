#include <cmath>
#include <map>

#include "dataset/subjects/subject_maker.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

// Such as a table for training above one for testing, which must not be averaged.
void refuse_second_row(const std::vector<LabRow>& rows, const Intake& intake) {
  std::map<std::pair<std::uint32_t, std::int32_t>, const LabRow*> first_rows;
  for (const LabRow& row : rows) {
    const LabRow& first = *first_rows.try_emplace({row.setting, row.block}, &row).first->second;
    if (first.file == row.file && first.line == row.line) continue;
    throw BadInput(
        "{}: this subject already has a row, at {}; tell them apart with --map phase=COLUMN, session=COLUMN or "
        "subject=COLUMN+COLUMN",
        intake.place_of(row), intake.place_of(first));
  }
}

class SummaryMaker : public SubjectMaker {
 public:
  SummaryMaker(Intake& intake, Layout& layout) : SubjectMaker(intake), layout_(layout) {
    layout.design.sides_known = false;
    LabRow highest{.amount = 0};
    std::optional<LabRow> proportion;
    std::int64_t empty = 0;
    intake.for_each_subject([&](const std::vector<LabRow>& rows) {
      if (!intake.columns.pairs.empty()) refuse_second_row(rows, intake);
      for (const LabRow& row : rows) {
        if (row.amount > highest.amount) highest = row;
        if (!proportion && row.amount > 0 && row.amount <= 1) proportion = row;
        empty += trials_of(row) == 0 ? 1 : 0;
      }
    });
    if (empty > 0) {
      intake.notes.push_back(fmt::format("Not counted: {} with no accuracy or no trials.", counted(empty, "row")));
    }
    if (highest.amount <= 1) return;
    if (highest.amount <= 50) {
      throw BadInput("{}: accuracy is {}, and never above 50; give proportions or percentages, not counts",
                     intake.place_of(highest), highest.amount);
    }
    if (proportion) {
      throw BadInput("{}: accuracy is {}, but {} at {}; give proportions throughout, or percentages in one form",
                     intake.place_of(*proportion), proportion->amount, highest.amount, intake.place_of(highest));
    }
    full_accuracy_ = 100;
    intake.notes.emplace_back("Accuracy was read as percentages.");
  }

 private:
  [[nodiscard]] std::uint32_t trials_of(const LabRow& row) const {
    if (std::isnan(row.amount)) return 0;
    return intake_.has(Field::n) ? std::max(row.trial, 0) : 1;
  }

  void fill(Subject& subject, const std::vector<LabRow>& rows) const override {
    struct Scores {
      std::map<std::pair<Item, Item>, Score> pairs;
      std::map<std::int32_t, Score> blocks;
      std::map<std::int32_t, Score> distances;
    };
    std::map<std::uint16_t, Scores> segments;
    for (const LabRow& row : rows) {
      const std::uint32_t trials = trials_of(row);
      if (trials == 0) continue;
      const Score score{trials, trials * row.amount / full_accuracy_};
      Scores& scores = segments[layout_.segment_of_setting[row.setting]];
      if (row.block != unnumbered) scores.blocks[row.block] += score;
      if (layout_.key) {
        const auto [first, second, first_is_better] = layout_.key->shown_in(row);
        scores.pairs[first_is_better ? std::pair(first, second) : std::pair(second, first)] += score;
      } else {
        scores.distances[row.first] += score;
      }
    }
    for (const auto& [segment, scores] : segments) {
      SegmentTally& counts = subject.tally.emplace_back(SegmentTally{.segment = segment});
      for (const auto& [items, score] : scores.pairs) {
        counts.pairs.push_back({.better = items.first, .worse = items.second, .score = score});
      }
      for (const auto& [number, score] : scores.blocks) counts.blocks.push_back({number, score});
      for (const auto& [number, score] : scores.distances) counts.distances.push_back({number, score});
    }
  }

  const Layout& layout_;
  double full_accuracy_ = 1;
};

}  // namespace

std::unique_ptr<SubjectMaker> summary_maker(Intake& intake, Layout& layout) {
  return std::make_unique<SummaryMaker>(intake, layout);
}

}  // namespace relata

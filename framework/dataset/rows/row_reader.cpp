#include "dataset/rows/row_reader.hpp"

#include <algorithm>
#include <limits>

#include "dataset/rows/row_filter.hpp"
#include "dataset/rows/row_items.hpp"
#include "dataset/rows/unused_columns.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace relata {
namespace {

using enum Field;

constexpr std::int32_t largest_count = 2'000'000'000;
constexpr std::int32_t most_summarised_trials = 1'000'000;
constexpr double largest_number = std::numeric_limits<double>::max();
constexpr double longest_guessed_rt = 1e9;  // Beyond it, the column holds the time of day.

class RowReader {
 public:
  RowReader(const TableReader& reader, const Columns& columns, const Recipe& recipe, Intake& intake, Roster& roster)
      : reader_(reader),
        columns_(columns),
        intake_(intake),
        roster_(roster),
        cells_(reader, columns, recipe, intake),
        items_(cells_, intake),
        unused_(reader, columns, recipe) {}

  // Adds the reader's present row. Null, or else why it is left out.
  const char* read() { return columns_.pairs.empty() ? read_one() : read_each_pair(); }
  void conclude() { unused_.conclude(intake_); }

 private:
  const char* read_one() {
    LabRow row{.file = static_cast<std::uint32_t>(intake_.files.size() - 1),
               .line = static_cast<std::uint32_t>(reader_.line())};
    if (const char* reason = items_.read(row)) return reason;
    refuse_extra_cells();
    row.subject = roster_.subject_of(cells_);
    row.setting = roster_.setting_of(cells_);
    if (cells_.has(block)) row.block = cells_.whole_number(block, 0, max_block);
    if (columns_.is_summary()) {
      read_summary(row);
    } else {
      read_response(row);
      read_circumstances(row);
    }
    unused_.hear(row);
    intake_.spool.add(row);
    ++intake_.rows;
    return nullptr;
  }

  // Each filled cell is read as if it had a row of its own.
  const char* read_each_pair() {
    const char* reason = "no accuracy";
    for (const PairColumn& column : columns_.pairs) {
      cells_.turn_to(column);
      if (!cells_.text(accuracy).empty()) reason = read_one();
    }
    return reason;
  }

  void refuse_extra_cells() const {
    for (std::size_t place = columns_.header.size(); place < reader_.cells().size(); ++place) {
      if (reader_.cell(place).empty()) continue;
      reader_.fail(fmt::format("the row has {} and the header {}; a cell that holds the separator needs quotes",
                               counted(reader_.cells().size(), "cell"), columns_.header.size()));
    }
  }

  void read_summary(LabRow& row) {
    row.trial = cells_.whole_number(n, 0, most_summarised_trials);
    row.amount = cells_.has(accuracy) ? cells_.number(accuracy, 0, 100)
                                      : cells_.number(n_correct, 0, std::max(row.trial, 0)) / row.trial;
  }

  Answer read_chosen() {
    const auto cell = cells_.counted_text(chosen);
    if (cell.empty()) return Answer::blank;
    const Answer answer = items_.is_first(cell);
    if (is_given(answer) || means_no_response(cell) || means_nothing(cell)) return answer;
    cells_.fault(chosen, [&] {
      return fmt::format(
          "'{}' holds '{:.60}', but the items are {} (a recipe's values can turn keys into sides, "
          "as in chosen: {{f: left, j: right}}, and --missing names a code for no response)",
          columns_[chosen].name, cell, items_.listed());
    });
    return Answer::no_response;
  }

  void read_response(LabRow& row) {
    if (cells_.has(correct)) row.correct = cells_.truth(correct);
    if (cells_.has(chose_left)) row.chose_left = cells_.truth(chose_left);
    if (cells_.has(chosen)) row.first_is_chosen = read_chosen();
    if (cells_.has(missed)) row.missed = cells_.truth(missed);
    if (cells_.has(response_key)) {
      const auto key = cells_.counted_text(response_key);
      row.has_key = answer_of(!key.empty() && !means_no_response(key));
    }

    const auto denies_response = [&](Field field) {
      if (row.correct != Answer::yes) return;
      cells_.fault(field, [&] {
        return fmt::format("'{}' says that there was no response, which contradicts '{}'", columns_[field].name,
                           columns_[correct].name);
      });
    };
    if (cells_.has(chosen) && row.first_is_chosen == Answer::blank) denies_response(chosen);
    if (cells_.has(chose_left) && !is_given(row.chose_left)) denies_response(chose_left);
    if (row.missed == Answer::yes) denies_response(missed);
    if (row.has_key == Answer::no) denies_response(response_key);
  }

  void read_circumstances(LabRow& row) {
    if (cells_.has(trial)) row.trial = cells_.whole_number(trial, -largest_count, largest_count);
    if (cells_.has(correction)) row.correction = cells_.truth(correction);
    if (cells_.has(feedback)) row.feedback = cells_.truth(feedback);
    if (cells_.has(p_left)) row.p_left = cells_.number(p_left, 0, 1);
    if (cells_.has(reward)) row.amount = cells_.number(reward, -largest_number, largest_number);
    if (cells_.has(reward_offered)) row.amount = cells_.number(reward_offered, -largest_number, largest_number);
    if (cells_.has(rt)) row.rt = cells_.number(rt, -largest_number, largest_number);
    if (row.rt > longest_guessed_rt && columns_[rt].guessed && !columns_.is_export) {
      cells_.unreadable(rt, "a duration, not a time of day");
    }
    if (cells_.has(sides_lost) && intake_.sides_lost != Answer::yes) {
      if (const Answer says = cells_.truth(sides_lost); is_given(says)) intake_.sides_lost = says;
    }
  }

  const TableReader& reader_;
  const Columns& columns_;
  Intake& intake_;
  Roster& roster_;
  RowCells cells_;
  RowItems items_;
  UnusedColumns unused_;
};

}  // namespace

void read_rows(TableReader& reader, const Columns& columns, const Recipe& recipe, Intake& intake, Roster& roster,
               const std::function<void()>& tick) {
  constexpr int rows_per_tick = 4096;
  roster.begin_file();
  RowFilter filter(reader, columns, recipe);
  RowReader rows(reader, columns, recipe, intake, roster);
  for (std::int64_t count = 0; reader.next(); ++count) {
    if (count % rows_per_tick == 0) {
      throw_if_interrupted();
      tick();
    }
    const char* reason = filter.reason_to_skip();
    if (reason == nullptr) reason = rows.read();
    if (reason != nullptr) intake.leave_out_row(reader.line(), reason);
  }
  rows.conclude();
}

}  // namespace relata

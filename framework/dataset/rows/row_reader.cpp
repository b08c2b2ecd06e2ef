#include "dataset/rows/row_reader.hpp"

#include <algorithm>
#include <limits>

#include "dataset/rows/row_cells.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace relata {
namespace {

using enum Field;

constexpr std::int32_t largest_count = 2'000'000'000;
constexpr std::int32_t most_summarised_trials = 1'000'000;
constexpr double largest_number = std::numeric_limits<double>::max();
constexpr double longest_guessed_rt = 1e9;  // Beyond it, the column holds the time of day.

struct PairCell {
  std::string_view first;
  std::string_view second;
  Answer first_is_greater = Answer::blank;
};

// 5|6, B>D, dog vs cat, (2, 4) or BD.
std::optional<PairCell> split_pair(std::string_view cell) {
  if (cell.size() == 2 && character_count(cell) == 2) return PairCell{cell.substr(0, 1), cell.substr(1)};
  if (cell.size() > 2 && (cell.front() == '(' || cell.front() == '[')) cell = cell.substr(1, cell.size() - 2);
  for (const std::string_view mark : {"|", ">", "<", " vs. ", " vs ", "/", ",", ";", ":", "-", "_", " "}) {
    const auto at = cell.find(mark);
    if (at == std::string_view::npos || at != cell.rfind(mark)) continue;
    const PairCell parts{trim(cell.substr(0, at)), trim(cell.substr(at + mark.size())),
                         mark == ">" || mark == "<" ? answer_of(mark == ">") : Answer::blank};
    if (!parts.first.empty() && !parts.second.empty()) return parts;
  }
  return std::nullopt;
}

bool names_a_statistic(std::string_view cell) {
  static const Words statistics{"total", "totals", "grandtotal", "sum", "mean",  "grandmean", "average",
                                "avg",   "median", "overall",    "sem", "stdev", "count",     "accuracy"};
  constexpr std::size_t longest = 14;
  return cell.size() >= 3 && cell.size() <= longest && cell.front() > '9' && cell.back() > '9' &&
         index_of(statistics, header_key(cell));
}

Answer opposite(Answer answer) { return is_given(answer) ? answer_of(answer == Answer::no) : answer; }

}  // namespace

void RowReader::read(TableReader& reader, const Columns& columns, const std::function<void()>& tick) {
  constexpr int rows_per_tick = 4096;
  RowCells cells(reader, columns, recipe_, intake_);
  verbatim_ = columns.is_export;
  previous_subject_.reset();
  agent_ids_.clear();
  for (std::int64_t count = 0; reader.next(); ++count) {
    if (count % rows_per_tick == 0) {
      throw_if_interrupted();
      tick();
    }
    LabRow row{.file = static_cast<std::uint32_t>(intake_.files.size() - 1),
               .line = static_cast<std::uint32_t>(reader.line())};
    const char* reason = reason_to_skip(reader, columns);
    if (reason == nullptr) reason = read_items(cells, row);
    if (reason != nullptr) {
      leave_out(reader.line(), reason);
      continue;
    }
    for (std::size_t place = columns.header.size(); place < reader.cells().size(); ++place) {
      if (reader.cell(place).empty()) continue;
      reader.fail(fmt::format("the row has {} and the header {}; a cell that holds the separator needs quotes",
                              counted(reader.cells().size(), "cell"), columns.header.size()));
    }
    row.subject = subject_id(cells, columns.is_export ? agent_id(reader, columns) : 0);
    row.setting = setting_id(cells);
    if (cells.has(block)) row.block = cells.whole_number(block, 0, max_block);
    columns.is_summary() ? read_summary(cells, row) : read_response(cells, row);
    intake_.spool.add(row);
    ++intake_.rows;
  }
}

const char* RowReader::reason_to_skip(const TableReader& reader, const Columns& columns) const {
  const auto row = reader.cells();
  if (row.size() > 1 && columns.header.size() > 1 && row[1] == columns.header[1] &&
      row.back() == columns.header.back()) {
    return "the header again";
  }
  if (!columns.is_export && names_a_statistic(*std::ranges::find(row, false, &std::string_view::empty))) {
    return "a summary of other rows";
  }
  for (std::size_t filter = 0; filter < columns.filtered.size(); ++filter) {
    const auto matches = [&](const std::string& value) {
      return same_label(value, reader.cell(columns.filtered[filter]));
    };
    if (std::ranges::none_of(recipe_.where[filter].values, matches)) return "not chosen by --where";
  }
  return nullptr;
}

void RowReader::leave_out(std::int64_t line, const char* reason) {
  auto& all = intake_.left_out;
  const std::string& file = intake_.files.back().path.native();
  auto entry = all.rbegin();
  while (entry != all.rend() && entry->file == file && entry->reason != reason) ++entry;
  LeftOut& rows = entry != all.rend() && entry->file == file ? *entry : all.emplace_back(LeftOut{file, reason});
  ++rows.rows;
  if (!rows.stretches.empty() && rows.stretches.back().second + 1 == line) {
    rows.stretches.back().second = line;
  } else if (rows.stretches.size() < LeftOut::most_stretches) {
    rows.stretches.emplace_back(line, line);
  }
}

const char* RowReader::read_items(RowCells& cells, LabRow& row) {
  if (cells.has(distance)) {
    if (cells.text(distance).empty()) return "no distance";
    row.first = static_cast<Item>(cells.whole_number(distance, 1, max_recorded_items - 1));
    return nullptr;
  }
  const bool by_rank = !cells.has(left) && cells.has(better) && cells.has(worse);
  const bool by_pair = !cells.has(left) && !by_rank;
  shown_by_side_ = !by_rank;
  if (by_pair) {
    const auto cell = cells.text(pair);
    if (cell.empty()) return "no items";
    const auto parts = split_pair(cell);
    if (!parts) {
      if (std::ranges::all_of(std::array{chosen, correct, chose_left, accuracy, n_correct},
                              [&](Field field) { return cells.text(field).empty(); })) {
        return "no items";
      }
      throw BadInput("{}: '{:.60}' is not a pair, such as 5|6, B>D or BD", cells.place(), cell);
    }
    shown_ = {parts->first, parts->second};
  } else {
    shown_ = {cells.counted_text(by_rank ? better : left), cells.counted_text(by_rank ? worse : right)};
  }
  if (shown_.first.empty() && shown_.second.empty()) return "no items";
  if (shown_.first.empty() || shown_.second.empty()) return "only one item";
  row.first = item_id(cells, shown_.first);
  row.second = item_id(cells, shown_.second);
  if (row.first == row.second) return "the same item twice";
  intake_.files.back().items.set(row.first).set(row.second);
  if (by_rank) row.first_is_better = Answer::yes;
  read_ranked(cells, row);
  return nullptr;
}

// Further columns that name the items must name the same two.
void RowReader::read_ranked(RowCells& cells, LabRow& row) {
  const auto contradiction = [&](Field field) {
    cells.fault(field, [&] {
      return fmt::format("'{}' holds '{:.60}', which contradicts the items {} and {}; --map names the columns to use",
                         intake_.columns[field].name, cells.text(field), shown_.first, shown_.second);
    });
  };
  if (const auto cell = cells.counted_text(pair); !cell.empty()) {
    const auto parts = split_pair(cell);
    const Answer in_order = parts ? is_first(parts->first) : Answer::blank;
    if (!parts || !is_given(in_order) || is_first(parts->second) != opposite(in_order)) return contradiction(pair);
    row.first_is_greater = in_order == Answer::yes ? parts->first_is_greater : opposite(parts->first_is_greater);
  }
  if (!shown_by_side_) return;
  for (const Field field : {better, worse}) {
    const auto cell = cells.counted_text(field);
    if (cell.empty()) continue;
    const Answer says = field == better ? is_first(cell) : opposite(is_first(cell));
    if (!is_given(says) || row.first_is_better == opposite(says)) return contradiction(field);
    row.first_is_better = says;
  }
}

// A cell may name one of the two items, or its side.
Answer RowReader::is_first(std::string_view item) const {
  if (item == shown_.first || item == shown_.second) return answer_of(item == shown_.first);
  const auto key = label_key(item);
  if (key == label_key(shown_.first)) return Answer::yes;
  if (key == label_key(shown_.second)) return Answer::no;
  if (shown_by_side_ && (key == "left" || key == "l")) return Answer::yes;
  if (shown_by_side_ && (key == "right" || key == "r")) return Answer::no;
  return Answer::blank;
}

void RowReader::read_summary(RowCells& cells, LabRow& row) {
  row.trial = cells.whole_number(n, 0, most_summarised_trials);
  row.amount = cells.has(accuracy) ? cells.number(accuracy, 0, 100)
                                   : cells.number(n_correct, 0, std::max(row.trial, 0)) / row.trial;
}

void RowReader::read_response(RowCells& cells, LabRow& row) {
  if (cells.has(correct)) row.correct = cells.truth(correct);
  if (cells.has(chose_left)) row.chose_left = cells.truth(chose_left);
  if (const auto cell = cells.counted_text(chosen); !cell.empty()) {
    row.first_is_chosen = is_first(cell);
    if (!is_given(row.first_is_chosen) && !means_no_response(cell) && !means_nothing(cell)) {
      cells.fault(chosen, [&] {
        return fmt::format("'{}' holds '{:.60}', but the items are {} and {} (--missing names a code for no response)",
                           intake_.columns[chosen].name, cell, shown_.first, shown_.second);
      });
      row.first_is_chosen = Answer::no_response;
    }
  }
  if (cells.has(missed)) row.missed = cells.truth(missed);
  if (row.correct == Answer::yes) {
    const auto contradiction = [&](Field field) {
      cells.fault(field, [&] {
        return fmt::format("'{}' says that there was no response, which contradicts '{}'", intake_.columns[field].name,
                           intake_.columns[correct].name);
      });
    };
    if (cells.has(chosen) && row.first_is_chosen == Answer::blank) contradiction(chosen);
    if (cells.has(chose_left) && !is_given(row.chose_left)) contradiction(chose_left);
    if (row.missed == Answer::yes) contradiction(missed);
  }

  if (cells.has(trial)) row.trial = cells.whole_number(trial, -largest_count, largest_count);
  if (cells.has(correction)) row.correction = cells.truth(correction);
  if (cells.has(feedback)) row.feedback = cells.truth(feedback);
  if (cells.has(p_left)) row.p_left = cells.number(p_left, 0, 1);
  for (const Field field : {reward, reward_offered}) {
    if (cells.has(field)) row.amount = cells.number(field, -largest_number, largest_number);
  }
  if (!cells.has(rt)) return;
  row.rt = cells.number(rt, -largest_number, largest_number);
  if (row.rt > longest_guessed_rt && intake_.columns[rt].guessed && !verbatim_) {
    cells.unreadable(rt, "a duration, not a time of day");
  }
}

Item RowReader::item_id(const RowCells& cells, std::string_view name) {
  const auto id = intake_.items.id(name, verbatim_);
  if (id < max_recorded_items) return static_cast<Item>(id);
  throw BadInput("{}: there are more than the limit of {}; --map names the columns that hold ranks", cells.place(),
                 counted(max_recorded_items, "item"));
}

std::uint32_t RowReader::agent_id(const TableReader& reader, const Columns& columns) {
  Words& agents = intake_.agents;
  const auto [entry, is_new] = agent_ids_.try_emplace(
      {std::string(columns.run ? reader.cell(*columns.run) : ""), std::string(reader.cell(columns.agent))},
      agents.size());
  const std::string& name = entry->first.second;
  if (is_new) agents.push_back(index_of(agents, name) ? fmt::format("{} ({})", name, agents.size() + 1) : name);
  return entry->second;
}

std::uint32_t RowReader::subject_id(RowCells& cells, std::uint32_t agent) {
  auto name = cells.counted_text(subject);
  if (name.empty() && cells.has(subject)) {
    ++intake_.health[subject].filled;
    cells.fault(subject, [&] {
      return fmt::format("'{}' is empty; name the subject on every row", intake_.columns[subject].name);
    });
  }
  if (name.empty()) name = intake_.files.size() == 1 ? "1" : std::string_view(intake_.files.back().path.native());
  const Intake::Person person{intake_.labels[subject].id(name, verbatim_), agent,
                              intake_.labels[condition].id(cells.counted_text(condition), verbatim_)};
  const auto [entry, is_new] =
      subject_ids_.try_emplace(std::uint64_t{person.agent} << 32 | person.label, intake_.subjects.size());
  const std::uint32_t id = entry->second;
  if (is_new) intake_.subjects.push_back(person);

  const Words& conditions = intake_.labels[condition].names;
  auto& known = intake_.subjects[id].condition;
  if (conditions[known].empty()) known = person.condition;
  if (known != person.condition && !conditions[person.condition].empty() && intake_.condition_change.empty()) {
    intake_.condition_changes_in_place = previous_subject_ == id;
    intake_.condition_change = fmt::format("{}: subject {} is in '{}' here and in '{}' before", cells.place(), name,
                                           conditions[person.condition], conditions[known]);
  }
  previous_subject_ = id;
  return id;
}

std::uint32_t RowReader::setting_id(RowCells& cells) {
  const auto id = [&](Field field) { return intake_.labels[field].id(cells.counted_text(field), verbatim_); };
  const Intake::Setting setting{id(list), id(session), id(phase)};
  const auto [entry, is_new] = setting_ids_.try_emplace(setting, intake_.settings.size());
  if (is_new) intake_.settings.push_back(setting);
  if (intake_.settings.size() <= max_segments) return entry->second;
  throw BadInput("{}: list, session and phase have more than the limit of {}", cells.place(),
                 counted(max_segments, "combination"));
}

}  // namespace relata

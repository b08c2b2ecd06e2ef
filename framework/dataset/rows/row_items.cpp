#include "dataset/rows/row_items.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relata {
namespace {

using enum Field;

Field source_of_items(const RowCells& cells) {
  if (cells.has(distance)) return distance;
  if (cells.has(left)) return left;
  return cells.has(better) && cells.has(worse) ? better : pair;
}

}  // namespace

RowItems::RowItems(RowCells& cells, Intake& intake) : cells_(cells), intake_(intake), source_(source_of_items(cells)) {}

const char* RowItems::read(LabRow& row) {
  if (source_ == distance) return read_distance(row);
  if (source_ != pair) {
    first_ = cells_.counted_text(source_);
    second_ = cells_.counted_text(source_ == left ? right : worse);
  } else if (const char* reason = read_pair(row)) {
    return reason;
  }
  if (first_.empty() || second_.empty()) return first_.empty() && second_.empty() ? "no items" : "only one item";
  row.first = id_of(first_);
  row.second = id_of(second_);
  if (row.first == row.second) return "the same item twice";
  intake_.files.back().items.set(row.first).set(row.second);

  // Further columns that name the items must name the same two.
  if (source_ != pair && cells_.has(pair)) check_pair(row);
  if (source_ == better) {
    row.first_is_better = Answer::yes;
  } else if (cells_.has(better) || cells_.has(worse)) {
    check_ranks(row);
  }
  return nullptr;
}

const char* RowItems::read_distance(LabRow& row) {
  const auto cell = cells_.text(distance);
  if (cell.empty() || means_no_response(cell)) return "no distance";
  row.first = static_cast<Item>(cells_.whole_number(distance, 1, max_recorded_items - 1));
  return nullptr;
}

const char* RowItems::read_pair(LabRow& row) {
  const auto cell = cells_.counted_text(pair);
  if (const auto name = split_pair(cell)) {
    first_ = name->first;
    second_ = name->second;
    row.first_is_greater = name->first_is_greater;
    return nullptr;
  }
  const auto is_empty = [&](Field field) { return cells_.text(field).empty(); };
  if (cell.empty() || std::ranges::all_of(std::array{chosen, correct, chose_left, accuracy, n_correct}, is_empty)) {
    return "no items";
  }
  throw BadInput("{}: '{:.60}' is not a pair, such as 5|6, B>D or BD", cells_.place(), cell);
}

void RowItems::check_pair(LabRow& row) {
  const auto cell = cells_.counted_text(pair);
  if (cell.empty()) return;
  const auto name = split_pair(cell);
  const Answer in_order = name ? is_first(name->first) : Answer::blank;
  if (!name || !is_given(in_order) || is_first(name->second) != opposite(in_order)) return contradiction(pair);
  row.first_is_greater = in_order == Answer::yes ? name->first_is_greater : opposite(name->first_is_greater);
}

void RowItems::check_ranks(LabRow& row) {
  for (const Field field : {better, worse}) {
    const auto cell = cells_.counted_text(field);
    if (cell.empty()) continue;
    const Answer says = field == better ? is_first(cell) : opposite(is_first(cell));
    if (!is_given(says) || row.first_is_better == opposite(says)) return contradiction(field);
    row.first_is_better = says;
  }
}

void RowItems::contradiction(Field field) {
  cells_.fault(field, [&] {
    return fmt::format("'{}' holds '{:.60}', which contradicts the items {}; --map names the columns to use",
                       cells_.columns()[field].name, cells_.text(field), listed());
  });
}

Answer RowItems::is_first(std::string_view cell) const {
  if (cell == first_ || cell == second_) return answer_of(cell == first_);
  if (same_label(cell, first_)) return Answer::yes;
  if (same_label(cell, second_)) return Answer::no;
  return source_ == better ? Answer::blank : names_left(cell);
}

std::string RowItems::listed() const { return fmt::format("{} and {}", first_, second_); }

Item RowItems::id_of(std::string_view name) {
  const auto id = intake_.items.id(name, cells_.columns().is_export);
  if (id < max_recorded_items) return static_cast<Item>(id);
  throw BadInput("{}: there are more than the limit of {}; --map names the columns that hold ranks", cells_.place(),
                 counted(max_recorded_items, "item"));
}

}  // namespace relata

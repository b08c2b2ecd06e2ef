#include "dataset/rows/row_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/table_writer.hpp"

namespace relata {

RowCells::RowCells(const TableReader& reader, const Columns& columns, const Recipe& recipe, Intake& intake)
    : reader_(reader), columns_(columns), recipe_(recipe), intake_(intake) {
  for (const Field field : all_fields) {
    is_plain_[field] = columns[field].places.size() == 1 && recipe.values[field].empty();
  }
}

std::string_view RowCells::composed(Field field) {
  std::string& text = joined_[field] = columns_[field].constant;
  for (const std::size_t place : columns_[field].places) {
    if (!text.empty()) text += '/';
    text += reader_.cell(place);
  }
  const auto number = parse_number(text);
  for (const auto& [from, range, to] : recipe_.values[field]) {
    if (range ? number && *number >= range->first && *number <= range->second : same_label(from, text)) return to;
  }
  return text;
}

std::string_view RowCells::text(Field field) {
  if (!has(field)) return {};
  const auto cell = is_plain_[field] ? reader_.cell(columns_[field].places[0]) : composed(field);
  if (cell.empty()) return cell;
  if (cell.front() >= '0' && cell.front() <= '9' && recipe_.missing.empty()) return cell;
  if (cell.front() == '\'' && looks_like_formula(cell.substr(1))) return cell.substr(1);
  // NA may be somebody's initials, or any name in an export.
  const bool is_name = field <= Field::phase || gives_items(field) || field == Field::chosen;
  if (field == Field::subject || (columns_.is_export && is_name)) return cell;
  // A code such as 0 or -1 for no response is an ordinary value elsewhere.
  const bool takes_codes = gives_response(field) || field == Field::rt;
  if (takes_codes && std::ranges::any_of(recipe_.missing, [&](const auto& code) { return same_label(code, cell); })) {
    return {};
  }
  return means_nothing(cell) ? std::string_view() : cell;
}

void RowCells::check_rivals(Field field) {
  const Column& column = columns_[field];
  std::string& dispute = intake_.health[field].dispute;
  for (const std::size_t rival : column.rivals) {
    const auto one = reader_.cell(column.places[0]);
    const auto other = reader_.cell(rival);
    const auto truth = parse_truth(one, field);
    if (!dispute.empty() || same_label(one, other) || (truth && truth == parse_truth(other, field))) continue;
    dispute =
        fmt::format("{0}: the columns '{1}' and '{2}' could each be {3}, and differ; choose with --map {3}=COLUMN",
                    place(), column.name, columns_.header[rival], name_of(field));
  }
}

std::string_view RowCells::count(Field field) {
  const auto cell = text(field);
  if (!cell.empty()) ++intake_.health[field].filled;
  if (!columns_[field].rivals.empty()) check_rivals(field);
  return cell;
}

double RowCells::number(Field field, double low, double high) {
  const auto cell = counted_text(field);
  if (cell.empty()) return missing;
  auto value = is_plain_[field] ? reader_.number(columns_[field].places[0]) : parse_number(cell);
  if (!value && field == Field::accuracy && cell.ends_with('%')) {
    std::string percent(trim(cell.substr(0, cell.size() - 1)));
    std::ranges::replace(percent, ',', '.');
    if ((value = parse_number(percent))) *value /= 100;
  }
  if (const auto truth = !value && field == Field::reward ? parse_truth(cell, field) : std::nullopt) value = *truth;
  if (value && *value >= low && *value <= high) return *value;
  if (means_no_response(cell)) return missing;
  unreadable(field,
             value ? fmt::format("a number from {} to {}", low, high) : "a plain number, without thousands separators");
  return missing;
}

std::int32_t RowCells::whole_number(Field field, std::int32_t low, std::int32_t high) {
  const double value = number(field, low, high);
  if (value == std::floor(value)) return static_cast<std::int32_t>(value);
  if (!std::isnan(value)) unreadable(field, "a whole number");
  return unnumbered;
}

Answer RowCells::truth(Field field) {
  const auto cell = counted_text(field);
  if (cell.empty()) return Answer::blank;
  if (const auto value = parse_truth(cell, field)) return answer_of(*value);
  if (means_no_response(cell)) return field == Field::missed ? Answer::yes : Answer::no_response;
  unreadable(field, field != Field::correct ? "1 or 0, true or false, or yes or no"
                                            : "1 or 0, true or false, or yes or no (--missing names a code for no "
                                              "response, and --map accuracy=COLUMN reads a summary table)");
  return Answer::blank;
}

void RowCells::unreadable(Field field, std::string_view expected) {
  constexpr std::size_t longest = 60;
  fault(field, [&] {
    return fmt::format("'{}' holds '{:.{}}', but {} must be {}", columns_[field].name, text(field), longest,
                       name_of(field), expected);
  });
}

std::string RowCells::place() const { return fmt::format("{}:{}", intake_.files.back().path.string(), reader_.line()); }

}  // namespace relata

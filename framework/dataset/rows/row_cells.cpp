#include "dataset/rows/row_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/table_writer.hpp"

namespace relata {
namespace {

// pandas writes a duration as "0 days 00:00:01.5".
std::optional<double> seconds_in(std::string_view cell) {
  constexpr std::string_view start = "0 days 00:";
  if (!cell.starts_with(start)) return std::nullopt;
  const Words parts = split(cell.substr(start.size()), ':');
  const auto minutes = parse_number(parts.front());
  const auto seconds = parse_number(parts.back());
  return parts.size() == 2 && minutes && seconds ? std::optional(60 * *minutes + *seconds) : std::nullopt;
}

}  // namespace

RowCells::RowCells(const TableReader& reader, Columns columns, const Recipe& recipe, Intake& intake)
    : reader_(reader), columns_(std::move(columns)), recipe_(recipe), intake_(intake) {
  for (const Field field : all_fields) locate(field);
}

void RowCells::locate(Field field) {
  const auto& places = columns_[field].places;
  places_[field] = places.size() == 1 && recipe_.values[field].empty() ? places[0] : no_place;
}

void RowCells::turn_to(const PairColumn& column) {
  columns_[Field::pair].constant = column.pair;
  columns_[Field::accuracy].name = columns_.header[column.place];
  columns_[Field::accuracy].places.assign(1, column.place);
  locate(Field::accuracy);
}

std::string_view RowCells::composed(Field field) {
  const Column& column = columns_[field];
  if (column.places.empty() && recipe_.values[field].empty()) return column.constant;
  joined_ = column.constant;
  for (const std::size_t place : column.places) {
    if (!joined_.empty()) joined_ += '/';
    joined_ += reader_.cell(place);
  }
  auto& [text, replaced] = composed_[field];
  if (replaced && text == joined_) return *replaced;
  text = joined_;
  const auto number = parse_number(text);
  for (const auto& [from, range, to] : recipe_.values[field]) {
    const bool applies = range ? number && *number >= range->first && *number <= range->second : same_label(from, text);
    if (applies) return replaced.emplace(to);
  }
  return replaced.emplace(text);
}

std::string_view RowCells::interpreted(Field field, std::string_view cell) const {
  if (cell.empty()) return cell;
  if (cell.front() == '\'' && looks_like_formula(cell.substr(1))) return cell.substr(1);
  // NA may be somebody's initials, or any name in an export.
  const bool is_name = field <= Field::phase || gives_items(field) || field == Field::chosen;
  if ((field == Field::subject && cell.size() == 2) || (columns_.is_export && is_name)) return cell;
  // A code such as 0 or -1 for no response is an ordinary value elsewhere.
  const bool takes_codes = gives_response(field) || field == Field::rt || field == Field::response_key;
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
    const Answer truth = parse_truth(one, field);
    if (!dispute.empty() || same_label(one, other) || (is_given(truth) && truth == parse_truth(other, field))) continue;
    dispute =
        fmt::format("{0}: the columns '{1}' and '{2}' could each be {3}, and differ; choose with --map {3}=COLUMN",
                    place(), column.name, columns_.header[rival], name_of(field));
  }
}

double RowCells::number(Field field, double low, double high) {
  const auto cell = counted_text(field);
  if (cell.empty()) return missing;
  // Most are bare digits, which raise no question of decimal marks.
  std::uint32_t digits = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), digits);
  const bool is_usual = error == std::errc() && end == cell.data() + cell.size() && digits >= low && digits <= high;
  return is_usual ? digits : other_number(field, cell, low, high);
}

double RowCells::other_number(Field field, std::string_view cell, double low, double high) {
  auto value = is_plain(field) ? reader_.number(places_[field]) : parse_number(cell);
  if (!value && field == Field::accuracy && cell.ends_with('%')) {
    std::string percent(trim(cell.substr(0, cell.size() - 1)));
    std::ranges::replace(percent, ',', '.');
    if ((value = parse_number(percent))) *value /= 100;
  }
  if (!value && field == Field::rt) value = seconds_in(cell);
  const Answer truth = !value && field == Field::reward ? parse_truth(cell, field) : Answer::blank;
  if (is_given(truth)) value = truth == Answer::yes ? 1 : 0;
  if (value && *value >= low && *value <= high) return *value;
  if (means_no_response(cell)) return missing;
  unreadable(field,
             value ? fmt::format("a number from {} to {}", low, high) : "a plain number, without thousands separators");
  return missing;
}

std::int32_t RowCells::whole_number(Field field, std::int32_t low, std::int32_t high) {
  const double value = number(field, low, high);
  if (std::isnan(value)) return unnumbered;
  if (const auto whole = static_cast<std::int32_t>(value); whole == value) return whole;
  unreadable(field, "a whole number");
  return unnumbered;
}

Answer RowCells::truth(Field field) {
  const auto cell = counted_text(field);
  if (cell.empty()) return Answer::blank;
  if (const Answer value = parse_truth(cell, field); is_given(value)) return value;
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

std::string RowCells::place() const { return fmt::format("{}:{}", reader_.path().string(), reader_.line()); }

}  // namespace relata

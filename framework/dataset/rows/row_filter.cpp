#include "dataset/rows/row_filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dataset/rows/labels.hpp"

namespace relata {
namespace {

bool is_statistic(std::string_view cell) {
  static const Words statistics{"total", "totals", "grandtotal", "sum", "mean",  "grandmean", "average",
                                "avg",   "median", "overall",    "sem", "stdev", "count",     "accuracy"};
  return index_of(statistics, header_key(cell)).has_value();
}

// Such as "Mean of controls".
bool mentions_statistic(std::string_view cell) { return std::ranges::any_of(split(cell, ' '), is_statistic); }

// These may as well be somebody's initials or name.
bool may_be_spread(std::string_view cell) {
  static const Words spreads{"sd", "se", "std", "stddev", "standarddeviation", "standarderror", "variance"};
  return index_of(spreads, header_key(cell)).has_value();
}

bool may_be_statistic(std::string_view cell) {
  static const Words others{"n", "min", "max", "minimum", "maximum", "var", "ci", "95ci"};
  return may_be_spread(cell) || index_of(others, header_key(cell));
}

}  // namespace

// Joining files may leave a byte-order mark in the first cell.
bool RowFilter::repeats_header() const {
  const Words& header = columns_.header;
  for (std::size_t place = header.size() - 1; place > 0; --place) {
    if (reader_.cell(place) != header[place]) return false;
  }
  return header.size() > 1;
}

bool RowFilter::starts_with_statistic() {
  constexpr std::size_t longest = 14;
  const auto cell = *std::ranges::find(reader_.cells(), false, &std::string_view::empty);
  const bool is_word = cell.size() >= 3 && cell.size() <= longest && cell.front() > '9' && cell.back() > '9';
  if (!is_word || cell == ordinary_start_) return false;
  if (is_statistic(cell)) return true;
  ordinary_start_ = cell;
  return false;
}

// With a column for each pair, a row of means has all that a subject's row has, and only its label tells them apart.
bool RowFilter::sums_up_subjects() {
  const Column& subject = columns_[Field::subject];
  const bool trusts_names = !subject.places.empty() && !subject.guessed;
  std::vector<std::string_view> labels;
  for (std::size_t place = 0; place < columns_.pairs.front().place; ++place) labels.push_back(reader_.cell(place));
  for (const std::size_t place : subject.places) labels.push_back(reader_.cell(place));
  follows_summary_ = std::ranges::any_of(labels, mentions_statistic) ||
                     (follows_summary_ && std::ranges::any_of(labels, may_be_statistic));
  const auto doubtful = std::ranges::find_if(labels, may_be_spread);
  if (follows_summary_ || trusts_names || doubtful == labels.end()) return follows_summary_;
  reader_.fail(
      fmt::format("'{}' could be a subject or a summary of other rows; delete such summaries, or give --map "
                  "subject=COLUMN if every row is a subject's",
                  *doubtful));
}

const char* RowFilter::reason_to_skip() {
  if (repeats_header()) return "the header again";
  if (!columns_.is_export && (columns_.pairs.empty() ? starts_with_statistic() : sums_up_subjects())) {
    return "a summary of other rows";
  }
  for (std::size_t filter = 0; filter < columns_.filtered.size(); ++filter) {
    const auto matches = [&](const std::string& value) {
      return same_label(value, reader_.cell(columns_.filtered[filter]));
    };
    const auto& [column, values, excludes] = recipe_.where[filter];
    if (std::ranges::any_of(values, matches) == excludes) return "not chosen by --where";
  }
  return nullptr;
}

}  // namespace relata

#include "paper/panels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "paper/lab.hpp"
#include "report/pair_plots.hpp"
#include "theory/predictions.hpp"

namespace relata::paper {
namespace {

std::vector<std::pair<std::string, Table>> groups_of(const Table& table, const Plot& plot) {
  if (plot.group.empty()) return {{"", table}};
  std::vector<Value> seen;
  std::vector<std::pair<std::string, Table>> groups;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Value& value = table.at(row, plot.group);
    if (std::ranges::find(seen, value) != seen.end()) continue;
    seen.push_back(value);
    const std::string name = value.is_text()              ? value.exact()
                             : std::isinf(value.number()) ? "∞"
                                                          : fmt::format("{:g}", value.number());
    groups.emplace_back(fmt::format(fmt::runtime(plot.legend), name), rows_where(table, plot.group, value));
  }
  return groups;
}

Estimate estimate_at(const Table& table, std::size_t row, const std::string& column) {
  return {table.at(row, column).number(), index_of(table.columns, "sem") ? table.at(row, "sem").number() : missing};
}

bool is_whole(const Numbers& numbers) {
  return !numbers.empty() && std::ranges::none_of(numbers, [](double number) { return std::isnan(number); });
}

}  // namespace

Table rows_where(const Table& table, const std::string& column, const Value& value) {
  Table chosen{.columns = table.columns};
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.at(row, column) == value) chosen.rows.push_back(table.rows[row]);
  }
  return chosen;
}

Numbers numbers_in(const Table& table, const std::string& column) {
  Numbers numbers(table.rows.size());
  for (std::size_t row = 0; row < numbers.size(); ++row) numbers[row] = table.at(row, column).number();
  return numbers;
}

double look_up(const Table& table, const std::string& key_column, const Value& key, const std::string& column) {
  const Numbers found = numbers_in(rows_where(table, key_column, key), column);
  return found.size() == 1 ? found[0] : missing;
}

Numbers test_margins(const Table& pairs) {
  const Numbers margins = numbers_in(pairs, "margin");
  return margins.empty() ? margins : Numbers(margins.begin() + list_length - 1, margins.end());
}

double least(const Numbers& numbers) { return is_whole(numbers) ? std::ranges::min(numbers) : missing; }

double greatest(const Numbers& numbers) { return is_whole(numbers) ? std::ranges::max(numbers) : missing; }

double largest_gap(const Numbers& one, const Numbers& other) {
  if (one.size() != other.size()) return missing;
  Numbers gaps(one.size());
  std::ranges::transform(one, other, gaps.begin(), [](double a, double b) { return std::abs(a - b); });
  return greatest(gaps);
}

Numbers log_spaced(double low, double high, int count) {
  Numbers values(count);
  for (int index = 0; index < count; ++index)
    values[index] = std::pow(10, std::lerp(std::log10(low), std::log10(high), index / (count - 1.0)));
  return values;
}

Figure line_panel(Figure figure, const Table& table, const Plot& plot) {
  figure.data = table;
  for (const auto& [name, rows] : groups_of(table, plot)) {
    Series series{.name = name, .style = plot.style, .colour = static_cast<int>(figure.series.size())};
    for (std::size_t row = 0; row < rows.rows.size(); ++row) {
      const Estimate y = estimate_at(rows, row, plot.y);
      series.points.push_back({rows.at(row, plot.x).number(), y.mean, y.sem});
    }
    figure.series.push_back(std::move(series));
  }
  return figure;
}

Figure pair_panel(Figure figure, const Table& table, const Plot& plot) {
  const auto pairs = theory::all_pairs(list_length);
  std::vector<PairSeries> all_series;
  for (const auto& [name, rows] : groups_of(table, plot)) {
    PairSeries series{.name = name, .colour = static_cast<int>(all_series.size())};
    for (std::size_t row = 0; row < pairs.size(); ++row)
      series.pairs.push_back({rows.at(row, "pair").exact(), pairs[row], estimate_at(rows, row, plot.y)});
    all_series.push_back(std::move(series));
  }
  const Figure plotted = pair_plot(all_series, 0);
  figure.x = plotted.x;
  figure.series = plotted.series;
  figure.data = table;
  figure.width = pair_panel_width;
  return figure;
}

void put_last_beneath(Figure& figure) {
  std::rotate(figure.series.begin(), figure.series.end() - 1, figure.series.end());
  figure.series[0].style = Series::Style::bars;
  figure.series[0].colour = grey;
}

Axis item_axis(int items) {
  Axis axis{.label = "Item", .range = Interval{0.6, items + 0.4}};
  for (const auto& name : lettered_items(items))
    axis.ticks.push_back({static_cast<double>(axis.ticks.size() + 1), name});
  return axis;
}

Axis scale_axis() {
  return {.label = "Scale of the initial weights",
          .range = Interval{2, 5e-17},
          .log = true,
          .ticks = {{1, "1"}, {1e-4, "10⁻⁴"}, {1e-8, "10⁻⁸"}, {1e-12, "10⁻¹²"}, {1e-16, "10⁻¹⁶"}}};
}

}  // namespace relata::paper

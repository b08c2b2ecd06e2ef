// Reading the tables that theory and inspection give, and drawing them.
#pragma once

#include "report/figure.hpp"

namespace relata::paper {

using Numbers = std::vector<double>;

inline constexpr int pair_panel_width = 680;

Table rows_where(const Table& table, const std::string& column, const Value& value);
Numbers numbers_in(const Table& table, const std::string& column);
// From the row with that key, or missing.
double look_up(const Table& table, const std::string& key_column, const Value& key, const std::string& column);

// The margins of the non-adjacent pairs, from a table of all pairs of the paper's list.
Numbers test_margins(const Table& pairs);

// Each is missing if a number is, if there are none, or if two lists differ in length.
double least(const Numbers& numbers);
double greatest(const Numbers& numbers);
double largest_gap(const Numbers& one, const Numbers& other);

// `count` values, evenly spaced in their logarithm.
Numbers log_spaced(double low, double high, int count);

// A series for each value of the column `group`, or a single one. Errors come from the column `sem`, if there is one.
struct Plot {
  std::string x;
  std::string y;
  std::string group;
  std::string legend = "{}";
  Series::Style style = Series::Style::band;
};

// These set the figure's data and series.
Figure line_panel(Figure figure, const Table& table, const Plot& plot);
// Each group holds all pairs of the paper's list.
Figure pair_panel(Figure figure, const Table& table, const Plot& plot);

// Turns the last series into grey bars, behind the others.
void put_last_beneath(Figure& figure);

Axis item_axis(int items);
// Decades, from 1 down to 1e-16.
Axis scale_axis();

}  // namespace relata::paper

// A figure as data. layout.hpp makes room for its words, and gnuplot.hpp draws it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/statistics.hpp"
#include "support/table.hpp"

namespace relata {

// Colour-blind-safe palette entries count from 0, each with its own marker. Those past the palette's end are dashed.
inline constexpr int palette_size = 8;
// These two lie outside it.
inline constexpr int black = -1;
inline constexpr int grey = -2;

struct Series {
  // Errors are a band about a `band`, lie along x for `sideways` markers, and are otherwise bars along y.
  enum class Style { line, faint_line, band, line_and_markers, markers, sideways, bars };
  struct Point {
    double x = missing;
    double y = missing;      // A missing y breaks the line.
    double error = missing;  // drawn to either side
  };

  [[nodiscard]] bool has_values() const;

  std::string name;  // An empty one stays out of the legend.
  std::vector<Point> points;
  Style style = Style::line_and_markers;
  int colour = 0;
  bool dashed = false;
  double marker_size = 0.6;
};

struct Tick {
  double at;
  std::string label;
};

struct Axis {
  std::string label;
  std::optional<Interval> range;  // If there is none, it holds the values and the guides.
  bool log = false;
  bool counts = false;         // so it has no ticks between whole numbers
  std::vector<Tick> ticks;     // round numbers if there are none
  std::vector<double> guides;  // dotted lines across the plot
};

// Cell [row][column] is centred on y = row, x = column. A missing one is blank.
struct HeatMap {
  std::vector<std::vector<double>> cells;
  std::string label;
  std::optional<Interval> range;
  bool diverging = false;  // about the middle of `range`, or else about 0
  bool shows_numbers = false;
};

struct Figure {
  [[nodiscard]] bool has_values() const;

  std::string name;  // the stem of its files
  std::string title;
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Tick> headings;  // above the plot, at values of x
  std::vector<Series> series;
  std::optional<HeatMap> heat_map;
  Table data;  // the numbers behind it, saved beside it as CSV
  // Of the plot without its words, in pixels at 96 to the inch. It grows if they need more.
  int width = 460;
  int height = 280;
};

// The names stand at 0, 1, 2 and so on. As rows, the first is at the top.
Axis columns_named(const Words& names, std::string label = "");
Axis rows_named(const Words& names, std::string label = "");

// The shift that spreads `count` series over `room`, so that they do not hide each other.
double dodge(std::size_t index, std::size_t count, double room);

// Widens `extent`, which may start as missing, to hold the value. One that is not finite is passed over.
void include(Interval& extent, double value);

}  // namespace relata

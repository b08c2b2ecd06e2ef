#include "report/behaviour_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/pair_plots.hpp"

namespace relata {
namespace {

constexpr std::size_t most_legible = 6;  // groups in one plot of pairs
constexpr std::size_t most_panels = 24;
constexpr double pair_room = 0.4;

// The groups, then the data.
std::vector<Summary> together(Summaries groups, const Summary* data) {
  std::vector<Summary> all(groups.begin(), groups.end());
  if (data != nullptr) all.push_back(*data);
  return all;
}

int colour_of(std::size_t index, Summaries groups) { return index < groups.size() ? static_cast<int>(index) : black; }

// A figure is often saved apart from its page, so its axis says which phases the groups cover.
std::string with_phases(const std::string& label, Summaries groups) {
  const Words& phases = groups.front().phases;
  if (phases.empty() || std::ranges::any_of(groups, [&](const Summary& group) { return group.phases != phases; }))
    return label;
  const std::string names = groups.front().phases_covered();
  const bool is_short = phases.size() == 1 || character_count(names) <= 24;
  return fmt::format("{} ({})", label, is_short ? names : counted(phases.size(), "phase"));
}

// What is derived from a published curve has no standard error, and must not pass for exact.
void note_unknown_errors(Figure& figure) {
  const Series& last = figure.series.back();
  const auto lacks_error = [](const Series::Point& point) { return std::isfinite(point.y) && std::isnan(point.error); };
  if (last.colour == black && std::ranges::any_of(last.points, lacks_error))
    figure.caption = "Where the data has no bar, its standard error is unknown.";
}

PairSeries series_of(const Summary& summary, Estimate PairSummary::*measure, int colour) {
  PairSeries series{.name = summary.agent, .colour = colour};
  for (const auto& pair : summary.pairs) series.pairs.push_back({pair.name, pair.facts.ranks, pair.*measure});
  return series;
}

// One of several, two to a row.
Figure as_panel(Figure figure, const std::string& name, std::size_t index) {
  figure.name = fmt::format("{}-{}", name, index + 1);
  if (figure.heat_map) return figure;
  figure.width = std::min(figure.width, Figure().width);
  figure.height = 190;
  return figure;
}

struct PairMeasure {
  Estimate PairSummary::*value;
  std::string name;
  std::string label;
  bool has_panels;
};

std::vector<Figure> by_pair(Summaries groups, const Summary* data, const PairMeasure& measure) {
  if (groups.front().pairs.empty()) return {};
  const auto all = together(groups, data);
  const std::string label = with_phases(measure.label, groups);
  std::vector<PairSeries> all_series;
  all_series.reserve(all.size());
  for (const auto& group : all)
    all_series.push_back(series_of(group, measure.value, colour_of(all_series.size(), groups)));

  std::vector<Figure> figures;
  if (suits_map(all_series.front().pairs)) {
    for (std::size_t index = 0; index < all.size(); ++index) {
      Figure map = pair_map(all_series[index], {.label = label, .range = Interval{0, 1}, .diverging = true});
      map.data = pair_table({&all[index], 1});
      figures.push_back(as_panel(std::move(map), measure.name, index));
    }
    return figures;
  }

  Figure overlay = pair_plot(all_series, pair_room);
  overlay.name = measure.name;
  overlay.y = accuracy_axis(overlay.series, label);
  overlay.data = pair_table(all);
  figures.push_back(overlay);
  if (!measure.has_panels || groups.size() > most_panels) return figures;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    std::vector shown{all_series[index]};
    if (data != nullptr) shown.push_back(all_series.back());
    Figure panel = pair_plot(shown, pair_room);
    panel.y = overlay.y;
    panel.data = pair_table(together(groups.subspan(index, 1), data));
    figures.push_back(as_panel(std::move(panel), measure.name, index));
  }
  return figures;
}

Figure effect_figure(Summaries groups, const Summary* data, bool differences) {
  std::set<Effect> effects;
  for (const auto& group : groups) {
    for (const auto& [effect, value] : group.effects) {
      if (is_difference(effect) == differences) effects.insert(effect);
    }
  }
  Words names;
  for (const Effect effect : effects) names.emplace_back(info(effect).name);

  const auto all = together(groups, data);
  Figure figure{.name = differences ? "effects" : "levels", .x = columns_named(names), .data = effect_table(all)};
  for (std::size_t index = 0; index < all.size(); ++index) {
    Series series{.name = all[index].agent, .style = Series::Style::markers, .colour = colour_of(index, groups)};
    for (const Effect effect : effects) {
      const Estimate value = all[index].effect(effect);
      series.points.push_back(
          {static_cast<double>(series.points.size()) + dodge(index, all.size(), 0.6), value.mean, value.sem});
    }
    figure.series.push_back(std::move(series));
  }
  figure.y = differences ? Axis{.label = with_phases("Difference in accuracy", groups), .guides = {0}}
                         : accuracy_axis(figure.series, with_phases("Accuracy", groups));
  note_unknown_errors(figure);
  return figure;
}

double largest_margin(const ProbeSummary& probe) {
  double largest = 0;
  for (const auto& pair : probe.pairs) largest = std::fmax(largest, std::abs(pair.margin.mean));
  return largest;
}

// `probes` share one plot. A map takes one alone.
Figure margin_figure(std::span<const ProbeSummary> probes, std::span<const PairSeries> all_series) {
  const std::string label = "Margin after " + probes.front().segment.phase;
  // Rounding errors must not be blown up into a pattern.
  const bool is_flat = std::ranges::all_of(
      probes, [](double size) { return size < 1e-9; }, largest_margin);
  const auto range = is_flat ? std::optional(Interval{-1, 1}) : std::nullopt;
  Figure figure;
  if (suits_map(all_series.front().pairs)) {
    figure = pair_map(all_series.front(), {.label = label, .range = range, .diverging = true});
  } else {
    figure = pair_plot(all_series, pair_room);
    figure.y = {.label = label, .range = range, .guides = {0}};
  }
  figure.data = margin_table(probes);
  return figure;
}

}  // namespace

Axis accuracy_axis(const std::vector<Series>& all_series, std::string label) {
  double lowest = 0.45;
  for (const auto& series : all_series) {
    for (const auto& point : series.points) lowest = std::fmin(lowest, point.y - std::fmax(point.error, 0));
  }
  return {.label = std::move(label),
          .range = Interval{std::max(-0.02, std::floor(lowest * 10 - 0.1) / 10), 1.02},
          .guides = {0.5}};
}

std::vector<Figure> pair_figures(Summaries groups, const Summary* data) {
  const bool has_rivals = data != nullptr && !data->pairs.empty() && groups.size() > 1;
  return by_pair(groups, data,
                 {&PairSummary::accuracy, "pairs", "Accuracy", has_rivals || groups.size() > most_legible});
}

std::vector<Figure> first_showing_figures(Summaries groups, const Summary* data) {
  return by_pair(groups, data,
                 {&PairSummary::first, "first-showings", "Accuracy at first showing", groups.size() > most_legible});
}

Figure distance_figure(Summaries groups, const Summary* data) {
  if (groups.front().distances.empty()) return {};
  const auto all = together(groups, data);
  Figure figure{.name = "distances", .x = {.label = "Distance", .counts = true}, .data = distance_table(all)};
  int farthest = 0;
  for (std::size_t index = 0; index < all.size(); ++index) {
    Series series{.name = all[index].agent, .colour = colour_of(index, groups)};
    if (all[index].distances.size() > 30) series.style = Series::Style::band;
    for (const auto& [distance, accuracy] : all[index].distances) {
      series.points.push_back({distance + dodge(index, all.size(), 0.15), accuracy.mean, accuracy.sem});
      farthest = std::max(farthest, distance);
    }
    figure.series.push_back(std::move(series));
  }
  figure.x.range = Interval{0.5, farthest + 0.5};
  figure.y = accuracy_axis(figure.series, with_phases("Accuracy", groups));
  note_unknown_errors(figure);
  return figure;
}

std::vector<Figure> effect_figures(Summaries groups, const Summary* data) {
  return {effect_figure(groups, data, true), effect_figure(groups, data, false)};
}

std::vector<Figure> margin_figures(std::span<const ProbeSummary> probes, const std::string& name) {
  std::vector<PairSeries> all_series;
  Interval sizes{missing, missing};
  for (const auto& probe : probes) {
    PairSeries series{.name = probe.agent, .colour = static_cast<int>(all_series.size())};
    for (const auto& pair : probe.pairs) series.pairs.push_back({pair.name, pair.ranks, pair.margin});
    all_series.push_back(std::move(series));
    include(sizes, largest_margin(probe));
  }
  const bool fit_together = sizes.high <= 5 * sizes.low && !suits_map(all_series.front().pairs);
  if (fit_together || probes.size() == 1) {
    Figure figure = margin_figure(probes, all_series);
    figure.name = name;
    return {figure};
  }
  std::vector<Figure> figures;
  for (std::size_t index = 0; index < probes.size(); ++index)
    figures.push_back(
        as_panel(margin_figure(probes.subspan(index, 1), {&all_series[index], 1}), name + "-agent", index));
  return figures;
}

}  // namespace relata

#include "fitting/curve_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace relata {
namespace {

// Those of the columns that the table has.
void drop(Table& table, const Words& columns) {
  for (const auto& column : columns) {
    const auto index = index_of(table.columns, column);
    if (!index) continue;
    for (auto& row : table.rows) row[*index] = {};
    table.drop_empty({column});
  }
}

}  // namespace

void CurveFitTable::add(const std::string& data, const Model& model, CurveFit fit) {
  fit.subjects = std::vector<PackedSubject>();  // No table needs them, and a leaderboard has many.
  entries_.push_back({data, names_of(model.free), std::move(fit)});
}

Table CurveFitTable::rows() const {
  Table table{.columns = {"agent", "data", "phases", "free", "rmse", "noise_floor", "held_out_rmse", "chi2", "points",
                          "transfer", "transfer_sem", "at_bound", "parameters"},
              .notes = {"rmse and chi2 come from the choices of subjects that the search never met.",
                        "noise_floor: the rmse that the data's standard errors alone amount to.",
                        "transfer: accuracy on critical pairs at their first showing. An agent near 0.5 there matches "
                        "the curve by learning during the test, not by inference."}};
  for (const auto& [data, free, fit] : entries_) {
    const Estimate transfer = fit.behaviour.effect(Effect::transfer);
    table.rows.push_back({fit.agent.label, data, fit.behaviour.phases_covered(), free.size(), fit.comparison.rmse(),
                          fit.comparison.noise_floor(), fit.held_out_rmse, fit.comparison.chi2(),
                          fit.comparison.points.size(), transfer.mean, transfer.sem,
                          fit.at_bound.empty() ? Value() : join(fit.at_bound, " "), fit.agent.settings()});
  }
  table.drop_empty({"held_out_rmse", "at_bound"});
  if (index_of(table.columns, "held_out_rmse")) {
    table.notes.emplace_back("held_out_rmse: each third of the points is predicted by a fit to the other two.");
  }
  return table;
}

Table CurveFitTable::errors() const {
  Table table = rows();
  Words data_sets;
  for (const auto& [data, free, fit] : entries_) {
    const auto line = fmt::format("{}: {} points. Phases counted: {}.", data, fit.comparison.points.size(),
                                  fit.behaviour.phases_covered());
    if (!index_of(data_sets, line)) data_sets.push_back(line);
  }
  table.notes.insert(table.notes.begin(), data_sets.begin(), data_sets.end());
  drop(table, {"phases", "points", "at_bound", "parameters"});
  if (data_sets.size() == 1) drop(table, {"data"});
  return table;
}

Table CurveFitTable::values() const {
  Table table{.title = "Fitted values", .columns = {"agent", "data", "parameter", "value", "flags"}};
  for (const auto& [data, free, fit] : entries_) {
    for (const auto& name : free) {
      table.rows.push_back({fit.agent.label, data, name, fmt::format("{}", fit.agent.values[fit.agent.index_of(name)]),
                            index_of(fit.at_bound, name) ? Value("at bound") : Value("")});
    }
  }
  if (entries_.front().data == entries_.back().data) drop(table, {"data"});
  return table;
}

Table CurveFitTable::leaderboard() const {
  Table table{.title = "rmse on held-out points (and of the fit to all points)", .columns = {"agent", "free", "mean"}};
  struct Line {
    Value free;
    Mean mean;
    Words cells;
  };
  Line floor;
  std::map<std::string, Line> agents;
  for (const auto& [data, free, fit] : entries_) {
    if (!index_of(table.columns, data)) {
      table.columns.push_back(data);
      floor.mean.add(fit.comparison.noise_floor());
      floor.cells.push_back(fmt::format("{:.3f}", fit.comparison.noise_floor()));
    }
    Line& line = agents.try_emplace(fit.agent.label, Line{free.size()}).first->second;
    line.mean.add(fit.held_out_rmse);
    line.cells.push_back(fmt::format("{:.3f} ({:.3f})", fit.held_out_rmse, fit.comparison.rmse()));
  }
  const auto add_row = [&](const std::string& label, const Line& line) {
    Row& row = table.rows.emplace_back(Row{label, line.free, line.mean.estimate().mean});
    row.insert(row.end(), line.cells.begin(), line.cells.end());
  };
  for (const auto& [label, line] : agents) add_row(label, line);
  std::ranges::stable_sort(table.rows, {}, [](const Row& row) { return row[2].number(); });
  add_row("noise floor", floor);
  return table;
}

}  // namespace relata

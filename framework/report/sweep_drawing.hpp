// Which cells of a sweep a report draws, and against what. Cells are never averaged: each point is one.
#pragma once

#include <map>
#include <optional>

#include "analysis/effects.hpp"
#include "study/study.hpp"

namespace relata {

// The effect that a measure names. None for rmse and chi2.
std::optional<Effect> effect_named(const std::string& measure);

struct SweepDrawing {
  // With nothing asked for: every measure, over the one or two parts of the grid with the most values.
  SweepDrawing(Study drawn, const Words& measures_asked, const Words& over_asked, const Words& at, bool has_data);

  // The cell's levels without those drawn over, so equal for all of one curve or map. Empty if it is not drawn.
  [[nodiscard]] std::optional<Levels> group_of(Levels levels) const;
  [[nodiscard]] std::string name_of(const Levels& group) const;

  Study study;
  Words measures;                           // effects, rmse and chi2
  std::vector<std::size_t> over;            // factors: x, and for a heat map y
  std::map<std::size_t, std::size_t> held;  // a factor's level
  Words notes;

 private:
  [[nodiscard]] std::size_t factor_named(const std::string& name) const;
  [[nodiscard]] std::vector<std::size_t> free_factors() const;
  void hold(const std::string& assignment);
  void hold_until_legible();
};

}  // namespace relata

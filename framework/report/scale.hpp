// An axis with nothing left open: its range, and the ticks along it.
#pragma once

#include "report/figure.hpp"

namespace relata {

// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least this.
double round_step(double least);

struct Scale {
  Scale() = default;
  // What the axis leaves open is chosen to hold `extent`, with at most `most_steps` between its ticks.
  Scale(const Axis& axis, Interval extent, double most_steps);

  // How far along it a value lies, from 0 to 1.
  [[nodiscard]] double share(double value) const;

  Interval range;
  bool log = false;
  std::vector<Tick> ticks;
};

}  // namespace relata

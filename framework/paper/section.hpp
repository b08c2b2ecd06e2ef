// One figure of Lippl et al. (2024), redrawn: its panels, and its claims put to the test.
#pragma once

#include <string>
#include <vector>

#include "report/figure.hpp"

namespace relata::paper {

// A missing value meets none.
struct Criterion {
  std::string text;
  Interval open;

  [[nodiscard]] bool met_by(double value) const { return value > open.low && value < open.high; }
};

Criterion above(double bound);
Criterion below(double bound);
Criterion within(double tolerance, double target);

struct Claim {
  std::string panel;
  std::string statement;
  std::string measure;
  double value;
  Criterion criterion;
};

struct Section {
  std::string title;
  std::vector<Figure> panels;
  std::vector<Claim> claims;

  // `panel` is such as "4d" or "8c-weights". It names the files, and leads the title.
  void add(const std::string& panel, Figure figure);
  void claim(const std::vector<Claim>& more) { claims.insert(claims.end(), more.begin(), more.end()); }
};

Table claim_table(const std::vector<Claim>& claims);

class Lab;

Section figure_1(Lab& lab);
Section figure_2(Lab& lab);
Section figure_3(Lab& lab);
Section figure_4(Lab& lab);
Section figure_5(Lab& lab);
Section figure_6(Lab& lab);
Section figure_7(Lab& lab);
Section figure_8(Lab& lab);

}  // namespace relata::paper

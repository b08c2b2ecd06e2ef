#pragma once

#include "fitting/curve_fit.hpp"
#include "support/table.hpp"

namespace relata {

// A row per fit. The fits may be to one data set or to several.
class CurveFitTable {
 public:
  void add(const std::string& data, const Model& model, CurveFit fit);

  [[nodiscard]] Table rows() const;
  // The same, narrow enough for a terminal: the errors, and a row for each fitted value.
  [[nodiscard]] Table errors() const;
  [[nodiscard]] Table values() const;
  // For people: a row per agent and a column per data set, by mean error.
  [[nodiscard]] Table leaderboard() const;

 private:
  struct Entry {
    std::string data;
    Words free;
    CurveFit fit;
  };
  std::vector<Entry> entries_;
};

}  // namespace relata

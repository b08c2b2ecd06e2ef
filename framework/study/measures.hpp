// A sweep's cells, summarised one at a time, so that memory holds results and not summaries.
#pragma once

#include "analysis/comparison.hpp"
#include "analysis/sources.hpp"
#include "study/study.hpp"
#include "support/table_writer.hpp"

namespace relata {

struct MeasuredCell {
  std::int64_t number;
  const Summary& summary;
  std::optional<Comparison> fit;  // if there is data, and the cell has its points
};

// Hands over each cell that ran. Returns a note if some could not be compared with `data`, and refuses if none could.
Words measure_cells(const Database& database, const Run& sweep, const Coverage& coverage, const Summary* data,
                    const std::function<void(const MeasuredCell&)>& visit);

// Keeps the cell with the least rmse, for each paradigm and agent.
class ClosestCells {
 public:
  explicit ClosestCells(const Study& study) : study_(study) {}

  void add(const MeasuredCell& cell);
  [[nodiscard]] Table table(const Summary& data) const;

 private:
  const Study& study_;
  std::map<std::pair<std::size_t, std::size_t>, std::pair<double, Row>> best_;
};

// A row for each cell that can be compared with the data. `closest` is shown each as it is read.
LongTable cell_fits(const Database& database, const Run& sweep, const Coverage& coverage, const Summary& data,
                    ClosestCells& closest);

Table closest_cells(const Database& database, const Run& sweep, const Coverage& coverage, const Summary& data);

}  // namespace relata

// The two items of the present row, and what its other cells say about them.
#pragma once

#include "dataset/rows/row_cells.hpp"

namespace relata {

class RowItems {
 public:
  RowItems(RowCells& cells, Intake& intake);

  // Fills in the row's items or distance, and any claim on which is the better. Null, or else why it is left out.
  const char* read(LabRow& row);

  // A cell may name one of the two items, or its side. Blank if it does neither.
  [[nodiscard]] Answer is_first(std::string_view cell) const;
  // "A and B"
  [[nodiscard]] std::string listed() const;

 private:
  const char* read_distance(LabRow& row);
  const char* read_pair(LabRow& row);
  void check_pair(LabRow& row);
  void check_ranks(LabRow& row);
  void contradiction(Field field);
  Item id_of(std::string_view name);

  RowCells& cells_;
  Intake& intake_;
  Field source_;  // the field that names the items: distance, left, better or pair
  std::string_view first_;
  std::string_view second_;
};

}  // namespace relata

// The present row's cells by field, with the recipe applied. A cell that makes no sense is counted against its
// column, since only the whole column shows whether the cell or the guess is wrong.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

class RowCells {
 public:
  RowCells(const TableReader& reader, const Columns& columns, const Recipe& recipe, Intake& intake);

  [[nodiscard]] bool has(Field field) const { return static_cast<bool>(columns_[field]); }

  // Empty where the cell says that it has no value. Valid until the field is next asked for.
  std::string_view text(Field field);

  // These count the cell towards its column's health, so ask once for each row that is kept.
  std::string_view counted_text(Field field) { return has(field) ? count(field) : std::string_view(); }
  double number(Field field, double low, double high);
  std::int32_t whole_number(Field field, std::int32_t low, std::int32_t high);
  Answer truth(Field field);

  // `cause` is called for a column's first fault only.
  template <class Cause>
  void fault(Field field, Cause cause) {
    ColumnHealth& health = intake_.health[field];
    if (health.faulty++ == 0) health.first_fault = place() + ": " + cause();
  }
  void unreadable(Field field, std::string_view expected);

  [[nodiscard]] std::string place() const;

 private:
  std::string_view composed(Field field);
  std::string_view count(Field field);
  void check_rivals(Field field);

  const TableReader& reader_;
  const Columns& columns_;
  const Recipe& recipe_;
  Intake& intake_;
  PerField<bool> is_plain_;  // one column, read as it stands
  PerField<std::string> joined_;
};

}  // namespace relata

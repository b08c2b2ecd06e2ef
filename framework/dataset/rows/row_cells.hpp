// The present row's cells by field, with the recipe applied. A cell that makes no sense is counted against its
// column, since only the whole column shows whether the cell or the guess is wrong.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

class RowCells {
 public:
  RowCells(const TableReader& reader, Columns columns, const Recipe& recipe, Intake& intake);

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] const TableReader& reader() const { return reader_; }
  [[nodiscard]] bool has(Field field) const { return static_cast<bool>(columns_[field]); }

  // Makes one of the row's pair columns its `pair` and its `accuracy`.
  void turn_to(const PairColumn& column);

  // Empty where the cell says that it has no value. Valid until the field is next asked for.
  std::string_view text(Field field) {
    if (!has(field)) return {};
    const auto cell = is_plain(field) ? reader_.cell(places_[field]) : composed(field);
    const bool is_number = !cell.empty() && cell.front() >= '0' && cell.front() <= '9';
    return is_number && recipe_.missing.empty() ? cell : interpreted(field, cell);
  }

  // These count the cell towards its column's health, so ask once for each row that is kept.
  std::string_view counted_text(Field field) {
    if (!has(field)) return {};
    const auto cell = text(field);
    intake_.health[field].filled += cell.empty() ? 0 : 1;
    if (!columns_[field].rivals.empty()) check_rivals(field);
    return cell;
  }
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
  // The last text that was put together for a field, and what the recipe makes of it.
  struct Composed {
    std::string joined;
    std::optional<std::string_view> replaced;
  };
  static constexpr std::size_t no_place = -1;

  [[nodiscard]] bool is_plain(Field field) const { return places_[field] != no_place; }
  void locate(Field field);
  std::string_view composed(Field field);
  [[nodiscard]] std::string_view interpreted(Field field, std::string_view cell) const;
  double other_number(Field field, std::string_view cell, double low, double high);
  void check_rivals(Field field);

  const TableReader& reader_;
  Columns columns_;
  const Recipe& recipe_;
  Intake& intake_;
  PerField<std::size_t> places_;  // of a field that is one column, read as it stands
  PerField<Composed> composed_;
  std::string joined_;
};

}  // namespace relata

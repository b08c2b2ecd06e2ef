#include "dataset/rows/unused_columns.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace relata {

UnusedColumns::UnusedColumns(const TableReader& reader, const Columns& columns, const Recipe& recipe)
    : reader_(reader), columns_(columns) {
  const bool lacks_subject = !columns[Field::subject] && recipe.map[Field::subject].empty();
  auto places = columns.unused();
  for (const std::size_t place : places) {
    if (lacks_subject && std::ranges::count(columns.filtered, place) == 0) names_.push_back({place});
  }
  if (columns.is_export || !recipe.map[Field::response_key].empty()) return;
  // These may yet be left out for what their filled cells hold.
  for (const Field field : {Field::chosen, Field::rt}) {
    if (columns[field].guessed) places.push_back(columns[field].places[0]);
  }
  for (const std::size_t place : places) keys_.push_back({place});
}

bool UnusedColumns::Names::still_fits(std::string_view cell, std::int64_t line) {
  constexpr std::int64_t shortest_stretch = 4;
  if (stretch++ == 0) current = cell;
  if (cell == current || cell.empty()) return !current.empty();
  if (stretch <= shortest_stretch || earlier.contains(cell)) return false;
  if (earlier.empty()) first_change = line;
  earlier.insert(std::exchange(current, cell));
  stretch = 1;
  return true;
}

void UnusedColumns::hear_names() {
  for (Names& names : names_) {
    if (!names.still_fits(reader_.cell(names.place), reader_.line())) names.stretch = 0;
  }
  std::erase_if(names_, [](const Names& names) { return names.stretch == 0; });
}

void UnusedColumns::hear_keys(bool was_correct) {
  for (auto& [place, blanks] : keys_) {
    if (blanks.right > 0) continue;
    const auto cell = reader_.cell(place);
    const bool is_number = !cell.empty() && cell.front() >= '0' && cell.front() <= '9';
    if (is_number || !(means_nothing(cell) || means_no_response(cell))) continue;
    ++(was_correct ? blanks.right : blanks.wrong);
    if (blanks.first_place.empty()) blanks.first_place = fmt::format("{}:{}", reader_.path().string(), reader_.line());
  }
}

void UnusedColumns::conclude(Intake& intake) const {
  const auto likeliest = std::ranges::max_element(names_, {}, [](const Names& names) { return names.earlier.size(); });
  if (likeliest != names_.end() && !likeliest->earlier.empty()) {
    const std::string& name = columns_.header[likeliest->place];
    throw BadInput(
        "{0}:{1}: no column names the subject, but '{2}' changes here, and has {3} in turn. If they are subjects, give "
        "--map subject={4}; if all rows are one subject's, --map subject=none",
        reader_.path().string(), likeliest->first_change, name, counted(likeliest->earlier.size() + 1, "value"),
        shell_word(name));
  }
  for (const auto& [place, blanks] : keys_) {
    if (blanks.first_place.empty()) continue;
    Blanks& all =
        intake.blanks.try_emplace(columns_.header[place], Blanks{.first_place = blanks.first_place}).first->second;
    all.right += blanks.right;
    all.wrong += blanks.wrong;
  }
}

}  // namespace relata

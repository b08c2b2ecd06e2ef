#include "dataset/chronology/chronology.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "dataset/chronology/repeats.hpp"
#include "dataset/chronology/row_sorter.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

// Whether the pairs that a phase shows are more than a chain through their items.
bool goes_beyond_neighbours(const std::set<std::pair<Item, Item>>& pairs) {
  std::set<Item> items;
  for (const auto& [one, other] : pairs) items.insert({one, other});
  return pairs.size() >= items.size();
}

// In the order met.
std::map<std::uint32_t, Words> phases_by_list(const std::vector<LabRow>& rows, const Intake& intake) {
  std::map<std::uint32_t, Words> phases;
  std::set<std::pair<std::uint32_t, std::uint32_t>> met;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (at > 0 && rows[at].setting == rows[at - 1].setting) continue;
    const auto& [list, session, phase] = intake.settings[rows[at].setting];
    if (met.emplace(list, phase).second) phases[list].push_back(intake.phase_of(rows[at]));
  }
  return phases;
}

// Sorting a sheet by phase puts "test" before "train". Phases with numbers in their names sort as they were meant to.
void question_alphabetical_phases(const std::vector<LabRow>& rows, const Intake& intake) {
  const auto has_number = [](const std::string& name) { return name.find_first_of("0123456789") != std::string::npos; };
  for (auto& [list, phases] : phases_by_list(rows, intake)) {
    if (phases.size() < 2 || std::ranges::all_of(phases, has_number)) continue;
    if (!std::ranges::is_sorted(phases, {}, label_key)) continue;
    std::map<std::string_view, std::set<std::pair<Item, Item>>> shown;
    for (const LabRow& row : rows) {
      if (intake.list_of(row) == list) shown[intake.phase_of(row)].insert(std::minmax(row.first, row.second));
    }
    const auto is_wide = [&](const std::string& name) { return goes_beyond_neighbours(shown[name]); };
    const auto wide = std::ranges::find_if(phases, is_wide);
    const auto narrow = std::find_if_not(wide, phases.end(), is_wide);
    if (narrow == phases.end()) continue;
    const auto question = fmt::format(
        "{}: the phases are in alphabetical order, so '{}', which has more than adjacent pairs, would be replayed "
        "before '{}'. Was the file sorted by phase?",
        intake.place_of(rows.front()), *wide, *narrow);
    const auto as_filed = shell_word("phases=" + join(phases, ","));
    std::rotate(wide, narrow, narrow + 1);
    throw BadInput("{} If so, give the true order, such as --order {}; if not, --order {}", question,
                   shell_word("phases=" + join(phases, ",")), as_filed);
  }
}

std::string course_of_phases(const std::vector<LabRow>& rows, const Intake& intake) {
  constexpr std::size_t most_listed = 8;
  Words course;
  const std::string* latest = nullptr;
  for (const LabRow& row : rows) {
    const std::string& name = intake.phase_of(row);
    if (name.empty() || &name == latest) continue;
    latest = &name;
    if (course.size() == most_listed) return join(course, ", then ") + ", and so on";
    course.push_back(name);
  }
  return join(course, ", then ");
}

std::string note_on_courses(const std::map<std::string, std::int64_t>& subjects_of_course) {
  constexpr std::size_t most_listed = 4;
  std::vector<std::pair<std::string, std::int64_t>> courses(subjects_of_course.begin(), subjects_of_course.end());
  std::ranges::stable_sort(courses, std::greater(), [](const auto& course) { return course.second; });
  Words parts;
  for (const auto& [course, subjects] : courses) {
    if (parts.size() == most_listed) break;
    parts.push_back(courses.size() == 1 ? course : fmt::format("{} ({})", course, counted(subjects, "subject")));
  }
  return fmt::format("Phases are replayed in this order: {}{}.", join(parts, "; "),
                     courses.size() > most_listed ? "; and others" : "");
}

}  // namespace

std::vector<std::uint32_t> put_in_order_of_time(Intake& intake, const Recipe& recipe) {
  std::vector<std::uint32_t> settings(intake.settings.size());
  std::iota(settings.begin(), settings.end(), 0);
  if (intake.columns.is_summary()) return settings;

  const RowSorter sorter(intake, recipe);
  const bool has_phases = intake.labels[Field::phase].names.size() > 1;
  std::map<std::string, std::int64_t> subjects_of_course;
  std::int64_t reordered = 0;
  intake.for_each_subject([&](std::vector<LabRow>& rows) {
    if (!recipe.keeps_row_order) {
      refuse_repeated_rows(rows, intake);
      const bool is_settled = sorter.sort(rows);
      if (has_phases && !is_settled && !intake.columns.is_export) question_alphabetical_phases(rows, intake);
      reordered += is_in_file_order(rows) ? 0 : 1;
    }
    if (has_phases) ++subjects_of_course[course_of_phases(rows, intake)];
  });
  if (has_phases) intake.notes.push_back(note_on_courses(subjects_of_course));
  if (reordered == 0) return settings;

  intake.notes.push_back(
      fmt::format("The rows of {} were put in order of {}session, block and trial number. --order rows=file keeps "
                  "the file's order.",
                  counted(reordered, "subject"), recipe.phases.empty() ? "" : "phase, "));
  Spool sorted;
  std::vector<bool> is_met(settings.size());
  settings.clear();
  intake.for_each_subject([&](std::vector<LabRow>& rows) {
    sorter.sort(rows);
    for (const LabRow& row : rows) {
      if (!is_met[row.setting]) settings.push_back(row.setting);
      is_met[row.setting] = true;
      sorted.add(row);
    }
  });
  intake.spool = std::move(sorted);
  return settings;
}

}  // namespace relata

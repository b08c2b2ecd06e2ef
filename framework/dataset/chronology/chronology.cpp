#include "dataset/chronology/chronology.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "dataset/chronology/alphabetical.hpp"
#include "dataset/chronology/repeats.hpp"
#include "dataset/chronology/row_sorter.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

bool spans_files(const std::vector<LabRow>& rows) {
  return std::ranges::any_of(rows, [&](const LabRow& row) { return row.file != rows.front().file; });
}

// "train, then test". Rows with one name give the same string, not a copy.
std::string course_of(const std::vector<LabRow>& rows, auto name_of) {
  constexpr std::size_t most_listed = 8;
  Words course;
  const std::string* latest = nullptr;
  for (const LabRow& row : rows) {
    const std::string& name = name_of(row);
    if (name.empty() || &name == latest) continue;
    latest = &name;
    if (course.size() == most_listed) return join(course, ", then ") + ", and so on";
    course.push_back(name);
  }
  return join(course, ", then ");
}

std::string course_of_files(const std::vector<LabRow>& rows, const Intake& intake) {
  return course_of(rows, [&](const LabRow& row) -> const std::string& { return intake.files[row.file].path.native(); });
}

std::string course_of_phases(const std::vector<LabRow>& rows, const Intake& intake) {
  return course_of(rows, [&](const LabRow& row) -> const std::string& { return intake.phase_of(row); });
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
  std::int64_t joined = 0;
  std::string first_joined;
  intake.for_each_subject([&](std::vector<LabRow>& rows) {
    const bool is_joined = intake.files.size() > 1 && spans_files(rows);
    if (!recipe.keeps_row_order) {
      refuse_repeated_rows(rows, intake);
      const bool is_settled = sorter.sort(rows) || intake.columns.is_export;
      if (!is_settled && has_phases) question_alphabetical_phases(rows, intake);
      if (!is_settled && is_joined && intake.files_are_alphabetical) question_alphabetical_files(rows, intake);
      reordered += is_in_file_order(rows) ? 0 : 1;
    }
    if (has_phases) ++subjects_of_course[course_of_phases(rows, intake)];
    if (is_joined && joined++ == 0) first_joined = course_of_files(rows, intake);
  });
  if (joined > 0) {
    intake.notes.push_back(fmt::format("Files were joined for {}, {}as: {}.", counted(joined, "subject"),
                                       joined > 1 ? "the first " : "", first_joined));
  }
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

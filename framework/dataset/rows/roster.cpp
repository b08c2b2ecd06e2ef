#include "dataset/rows/roster.hpp"

#include "record/subject.hpp"
#include "support/error.hpp"

namespace relata {

void Roster::begin_file() {
  previous_subject_.reset();
  agents_.clear();
}

std::uint32_t Roster::label_of(RowCells& cells, Field field) {
  Labels& labels = intake_.labels[field];
  if (!cells.has(field) && !labels.names.empty()) return 0;
  return labels.id(cells.counted_text(field), cells.columns().is_export);
}

std::uint32_t Roster::subject_label(RowCells& cells) {
  Labels& labels = intake_.labels[Field::subject];
  if (cells.columns().rows_are_subjects) return labels.id(cells.place(), true);
  auto name = cells.counted_text(Field::subject);
  if (name.empty() && cells.has(Field::subject)) {
    ++intake_.health[Field::subject].filled;
    cells.fault(Field::subject, [&] {
      return fmt::format("'{}' is empty; name the subject on every row", cells.columns()[Field::subject].name);
    });
  }
  if (name.empty()) name = intake_.files.size() == 1 ? "1" : std::string_view(cells.reader().path().native());
  return labels.id(name, cells.columns().is_export);
}

std::uint32_t Roster::agent_of(const RowCells& cells) {
  const Columns& columns = cells.columns();
  if (!columns.is_export) return 0;
  const auto run = columns.run ? cells.reader().cell(*columns.run) : "";
  const auto name = cells.reader().cell(columns.agent);
  Words& agents = intake_.agents;
  const auto [entry, is_new] = agents_.try_emplace({std::string(run), std::string(name)}, agents.size());
  if (is_new) agents.emplace_back(index_of(agents, name) ? fmt::format("{} ({})", name, agents.size() + 1) : name);
  return entry->second;
}

void Roster::note_change(const RowCells& cells, std::uint32_t subject, std::uint32_t condition) {
  const Words& conditions = intake_.labels[Field::condition].names;
  Intake::Person& person = intake_.subjects[subject];
  if (conditions[person.condition].empty()) {
    person.condition = condition;
  } else if (!conditions[condition].empty() && intake_.condition_change.empty()) {
    intake_.condition_changes_in_place = previous_subject_ == subject;
    intake_.condition_change = fmt::format("{}: subject {} is in '{}' here and in '{}' before", cells.place(),
                                           intake_.labels[Field::subject].names[person.label], conditions[condition],
                                           conditions[person.condition]);
  }
}

std::uint32_t Roster::subject_of(RowCells& cells) {
  const std::uint32_t label = subject_label(cells);
  const std::uint32_t agent = agent_of(cells);
  const std::uint32_t condition = label_of(cells, Field::condition);
  auto& subjects = intake_.subjects;
  const std::uint32_t id = subjects_.find_or_add(std::uint64_t{agent} << 32 | label, subjects.size());
  if (id == subjects.size()) subjects.push_back({label, agent, condition});
  if (subjects[id].condition != condition) note_change(cells, id, condition);
  if (++subjects[id].rows > max_trials_per_subject) {
    throw BadInput("{}: a subject has more than the limit of {}; --map subject=COLUMN tells subjects apart",
                   cells.place(), counted(max_trials_per_subject, "trial"));
  }
  previous_subject_ = id;
  return id;
}

std::uint32_t Roster::setting_of(RowCells& cells) {
  const std::uint32_t list = label_of(cells, Field::list);
  const std::uint32_t session = label_of(cells, Field::session);
  const std::uint32_t phase = label_of(cells, Field::phase);
  // No field has more labels than there are settings, so 20 bits hold each.
  auto& settings = intake_.settings;
  const std::uint32_t id =
      settings_.find_or_add(std::uint64_t{list} << 40 | std::uint64_t{session} << 20 | phase, settings.size());
  if (id < settings.size()) return id;
  if (id == max_segments) {
    throw BadInput("{}: list, session and phase have more than the limit of {}", cells.place(),
                   counted(max_segments, "combination"));
  }
  settings.push_back({list, session, phase});
  return id;
}

}  // namespace relata

#include "analysis/subject_tables.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/summarizer.hpp"
#include "analysis/tables.hpp"
#include "store/designs.hpp"
#include "store/subject_reader.hpp"

namespace relata {

Table subject_table(const Database& database, const Run& run, std::span<const Cohort> cohorts,
                    const Coverage& coverage) {
  const Words effects = names_of(effect_info);
  Table table{.title = "Each subject's effects", .columns = {"agent", "subject", "condition", "phases"}};
  table.columns.insert(table.columns.end(), effects.begin(), effects.end());

  std::vector<Summary> coverages;
  for (const auto& cohort : cohorts) {
    const Design design = read_design(database, cohort.design).design;
    const Summarizer blank = summarizer_for(design, coverage, run.is_import());
    coverages.push_back(blank.finish(cohort.agent));
    read_subjects(database, cohort.id, {}, [&](const Subject& subject) {
      Summarizer summarizer = blank;
      summarizer.add(subject.tally);
      const Summary summary = summarizer.finish(cohort.agent);
      if (summary.effects.empty()) return;
      auto& row = table.rows.emplace_back(
          Row{cohort.agent, subject.name, unless_empty(subject.condition), summary.phases_covered()});
      for (std::size_t effect = 0; effect < effects.size(); ++effect) {
        row.emplace_back(summary.effect(static_cast<Effect>(effect)).mean);
      }
    });
  }
  table.drop_empty({"condition"});
  table.drop_empty(effects);
  for (const auto& [name, definition] : effect_info) {
    if (index_of(table.columns, name)) table.notes.push_back(fmt::format("{}: {}.", name, definition));
  }
  note_pooling(table, coverages);
  return table;
}

Table import_table(const Database& database, const Run& run) {
  const Cohort cohort = read_cohorts(database, run.id).at(0);
  const Design design = read_design(database, cohort.design).design;
  std::map<std::pair<std::string, int>, std::pair<int, Score>> groups;
  read_subjects(database, cohort.id, {}, [&](const Subject& subject) {
    std::set<int> phases;
    for (const auto& segment : subject.tally) {
      const int phase = design.segments[segment.segment].phase;
      auto& [subjects, score] = groups[{subject.condition, phase}];
      subjects += phases.insert(phase).second ? 1 : 0;
      for (const auto& pair : segment.pairs) score += pair.score;
      for (const auto& distance : segment.distances) score += distance.score;
    }
  });
  Table table{.columns = {"condition", "phase", "subjects", "scored", "accuracy"}};
  for (const auto& [group, counts] : groups) {
    table.rows.push_back({unless_empty(group.first), unless_empty(design.phases[group.second].name), counts.first,
                          run.has_trials ? Value(counts.second.trials) : Value(), counts.second.accuracy()});
  }
  table.drop_empty({"condition", "phase", "scored"});
  return table;
}

}  // namespace relata

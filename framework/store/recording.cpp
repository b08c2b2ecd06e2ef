#include "store/recording.hpp"

#include <algorithm>

#include "store/designs.hpp"

namespace relata {

Cohort cohort_of(const Paradigm& paradigm, const AgentSpec& agent, const std::string& plugin_hash) {
  const auto picked = [&](bool in_batch) {
    const auto is_that_kind = [&](const Phase& phase) { return phase.batch.has_value() == in_batch; };
    return std::ranges::any_of(paradigm.phases, is_that_kind) ? agent.automatic_settings(items_met(paradigm), in_batch)
                                                              : "";
  };
  return {.agent = agent.label,
          .plugin = agent.plugin->name(),
          .plugin_hash = plugin_hash,
          .settings = agent.settings(),
          .picked_for_trials = picked(false),
          .picked_for_batch = picked(true)};
}

Run record_subjects(Database& database, const Run& run, const Paradigm& paradigm, std::span<const AgentSpec> agents,
                    const SubjectMaker& make, const Progress& progress) {
  std::int64_t id = 0;
  std::vector<std::int64_t> cohorts;
  database.transaction([&] {
    id = begin_run(database, run);
    const auto design = add_design(database, paradigm.design, paradigm.source);
    for (const auto& agent : agents) {
      Cohort cohort = cohort_of(paradigm, agent, agent.plugin->hash());
      cohort.run = id;
      cohort.design = design;
      cohorts.push_back(add_cohort(database, cohort));
    }
  });

  conclude_run(database, id, [&] {
    SubjectWriter writer(database);
    double done = 0;
    for (std::size_t agent = 0; agent < agents.size(); ++agent) {
      parallel_in_order(
          run.subjects, [&](std::int64_t index) { return make(agent, index + 1); },
          [&](std::int64_t index, PackedSubject&& subject) {
            writer.add(cohorts[agent], index + 1, std::move(subject));
            if (progress) progress(++done / static_cast<double>(run.subjects * std::ssize(agents)));
          });
    }
    writer.flush();
  });
  return read_run(database, id).value();
}

Run record_simulation(Database& database, const Run& run, const Paradigm& paradigm, std::span<const AgentSpec> agents,
                      const Progress& progress) {
  for (const auto& agent : agents) check_agent_suits(paradigm, agent);
  const auto simulate = [&](std::size_t agent, std::int64_t subject) {
    const Log log = run.has_trials ? Log::trials : Log::summary;
    return PackedSubject(
        simulate_subject({paradigm, agents[agent], static_cast<std::uint64_t>(run.seed), log}, subject));
  };
  return record_subjects(database, run, paradigm, agents, simulate, progress);
}

}  // namespace relata

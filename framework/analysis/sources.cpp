#include "analysis/sources.hpp"

#include <algorithm>

#include "analysis/distance_profile.hpp"
#include "store/designs.hpp"
#include "store/fits.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

Run look_up(const Database& database, const std::optional<std::string>& name) {
  const std::string file = database.path();
  if (const auto number = name ? parse_integer(*name) : std::nullopt) {
    if (auto run = read_run(database, *number)) return *run;
    throw BadInput("{}: there is no run {}; see 'relata list runs'", file, *number);
  }
  auto runs = read_runs(database);
  std::erase_if(runs, is_fit);
  std::ranges::reverse(runs);
  if (!name) {
    if (runs.empty()) throw BadInput("{}: there are no runs yet", file);
    const auto simulation = std::ranges::find(runs, false, &Run::is_import);
    return simulation != runs.end() ? *simulation : runs.front();
  }
  Words names = shipped_curves();
  for (const auto& run : runs) {
    if (!run.is_import()) continue;
    if (run.name == *name) return run;
    names.push_back(run.name);
  }
  throw BadInput("{}", unknown("data", *name, names));
}

std::vector<Summary> summarize_import(const Database& database, const Cohort& cohort, const Coverage& coverage) {
  constexpr std::size_t most_conditions = 100;  // Beyond it, the column names something else.
  const Design design = read_design(database, cohort.design).design;
  const Summarizer blank = summarizer_for(design, coverage, true);
  Summarizer all = blank;
  std::map<std::string, Summarizer> conditions;
  read_subjects(database, cohort.id, {}, [&](const Subject& subject) {
    all.add(subject.tally);
    if (conditions.size() > most_conditions) return;
    conditions.try_emplace(subject.condition, blank).first->second.add(subject.tally);
  });
  std::vector summaries{all.finish(cohort.agent)};
  if (conditions.size() == 1 || conditions.size() > most_conditions) return summaries;
  for (const auto& [name, summarizer] : conditions) {
    Summary summary = summarizer.finish(cohort.agent + "/" + name);
    if (!name.empty() && !summary.effects.empty()) summaries.push_back(std::move(summary));
  }
  return summaries;
}

}  // namespace

Run find_run(const Database& database, const std::optional<std::string>& name) {
  Run run = look_up(database, name);
  if (is_fit(run)) throw BadInput("run {0} holds fits and no subjects; see 'relata fits {0}'", run.id);
  if (!run.finished()) {
    throw BadInput("{}: run {} did not finish ({}), so it has no results; see 'relata list runs' for one that did",
                   database.path().string(), run.id, run.error.empty() ? run.status : run.error);
  }
  return run;
}

Words phases_covered(const Design& design, const Coverage& coverage, bool imported) {
  const bool matches = coverage.required.empty() ? has_trial_phases(design, coverage.preferred)
                                                 : std::ranges::is_permutation(coverage.required, coverage.preferred);
  if (coverage.must_match && !matches) {
    throw BadInput("the data has the phases {}, which are not those of the run; say which to compare with --data-phase",
                   join(coverage.preferred));
  }
  if (!coverage.required.empty()) return coverage.required;
  if (has_trial_phases(design, coverage.preferred)) return coverage.preferred;
  return imported ? Words{} : last_trial_phase(design);
}

Summarizer summarizer_for(const Design& design, const Coverage& coverage, bool imported) {
  return {design, phases_covered(design, coverage, imported),
          imported ? Summarizer::Lists::pooled : Summarizer::Lists::apart};
}

Summary CohortSummarizer::summarize(const Cohort& cohort) {
  if (imported_) return summarize_import(database_, cohort, coverage_).front();
  if (cohort.design != design_id_) design_ = read_design(database_, cohort.design).design;
  design_id_ = cohort.design;
  Summarizer summarizer = summarizer_for(design_, coverage_, false);
  subjects_.read(cohort.id, {}, [&](const Subject& subject) { summarizer.add(subject.tally); });
  Summary summary = summarizer.finish(cohort.agent);
  summary.parameters = cohort.parameters();
  return summary;
}

std::vector<Summary> summarize_run(const Database& database, const Run& run, const Coverage& coverage) {
  if (run.is_import()) return summarize_import(database, read_cohorts(database, run.id).at(0), coverage);
  std::vector<Summary> summaries;
  CohortSummarizer summarizer(database, run, coverage);
  for (const auto& cohort : read_cohorts(database, run.id)) {
    Summary& summary = summaries.emplace_back(summarizer.summarize(cohort));
    if (run.is_curve_fit()) summary.fitted_to = run.compared_with;
  }
  return summaries;
}

Summary summarize_curve(const Curve& curve) {
  Summary summary{.agent = curve.name, .phases = curve.phases, .list_length = curve.items};
  const Design design{.items = lettered_items(curve.items)};
  const std::int64_t n = curve.points.front().accuracy.n;

  std::vector<PairFacts> facts;
  std::vector<double> accuracies;
  std::map<int, Mean> by_distance;
  for (const auto& [pair, distance, accuracy] : curve.points) {
    by_distance[distance].add(accuracy.mean);
    const Estimate so_far = by_distance[distance].estimate();
    summary.distances[distance] = so_far.n == 1 ? accuracy : Estimate{so_far.mean, missing, n};
    if (!pair) continue;
    summary.pairs.push_back(
        {design.pair_name(pair->better, pair->worse), facts.emplace_back(PairFacts{pair}), accuracy});
    accuracies.push_back(accuracy.mean);
  }

  for (const auto& contrast : contrasts_for(facts))
    summary.effects[contrast.effect] = {contrast.of(accuracies), missing, n};
  if (facts.empty()) {
    std::map<int, double> profile;
    for (const auto& [distance, accuracy] : summary.distances) profile[distance] = accuracy.mean;
    for (const auto& [effect, value] : effects_of_distances(profile, curve.items))
      summary.effects[effect] = {value, missing, n};
  }
  return summary;
}

Data load_data(const std::string& name, const std::function<const Database*()>& database, const Coverage& coverage) {
  const Words curves = shipped_curves();
  if (index_of(curves, name)) {
    const Curve curve = load_curve(name);
    if (!coverage.required.empty() && !std::ranges::is_permutation(coverage.required, curve.phases)) {
      throw BadInput("{} is a published curve, which counts {} and nothing else", name, join(curve.phases, " and "));
    }
    return {summarize_curve(curve),
            fmt::format("{} Means over {}.", curve.citation, counted(curve.points[0].accuracy.n, curve.unit))};
  }
  const Database* opened = database();
  if (opened == nullptr) throw BadInput("{}", unknown("data", name, curves));
  const Run run = find_run(*opened, name.substr(0, name.find('/')));
  if (!run.is_import()) throw BadInput("run {} is a simulation; DATA is a shipped curve or imported data", run.id);
  const auto groups = summarize_run(*opened, run, coverage);
  const auto credit = fmt::format("Imported by: {}", run.command);
  if (name.find('/') == std::string::npos) return {groups.front(), credit, {groups.begin() + 1, groups.end()}};
  Words names;
  for (const auto& group : groups) {
    if (group.agent == name) return {group, credit};
    names.push_back(group.agent);
  }
  throw BadInput("{}", unknown("condition", name, names));
}

}  // namespace relata

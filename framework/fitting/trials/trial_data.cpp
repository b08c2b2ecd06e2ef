#include "fitting/trials/trial_data.hpp"

#include <algorithm>

#include "store/designs.hpp"
#include "store/subject_reader.hpp"

namespace relata::fitting {
namespace {

// Returns whether the model had a bias.
bool drop_sides(Model& model) {
  using enum ResponseParameter;
  const auto fix = [&](ResponseParameter parameter) {
    std::erase_if(model.free, [&](const auto& free) { return free.index == index_of(model.agent, parameter); });
  };
  const auto side = index_of(model.agent, stick_side);
  if (is_freed_by_switch(model.agent, side) && !model.agent.ranges[side]) {
    fix(stick_side);
    fix(stick_side_rate);
  }
  if (model.may_use(stick_side)) {
    throw BadInput("agent '{}': stick_side needs to know the sides, which this data has lost", model.agent.label);
  }
  const bool had_bias = model.may_use(bias);
  fix(bias);
  model.agent.values[index_of(model.agent, bias)] = 0;
  return had_bias;
}

void check_times(std::span<const Model> models, const Records& records) {
  const auto is_timed = [](const Model& model) { return model.may_use(ResponseParameter::response); };
  for (const Model& model : models) {
    if (is_timed(model) == is_timed(models[0])) continue;
    throw BadInput(
        "of '{}' and '{}', only one has response=diffusion. A likelihood of choices and times cannot be compared with "
        "one of choices alone, so give it to all agents or to none",
        models[0].agent.label, model.agent.label);
  }
  const auto has_times = [](const Record& record) {
    return std::ranges::any_of(record.replay.steps(), [](const auto& step) { return step.scored && step.rt > 0; });
  };
  if (is_timed(models[0]) && std::ranges::none_of(records.all, has_times)) {
    throw BadInput("agent '{}' has response=diffusion, but no scored trial has a response time in a known unit",
                   models[0].agent.label);
  }
}

}  // namespace

TrialData::TrialData(const Database& database, Run source)
    : run(std::move(source)),
      design(read_design(database, read_cohorts(database, run.id).at(0).design).design),
      database_(database),
      cohorts_(read_cohorts(database, run.id)) {
  if (std::ranges::count(cohorts_, cohorts_.front().design, &Cohort::design) != std::ssize(cohorts_)) {
    throw BadInput("run {} has several paradigms, and a fit takes one", run.id);
  }
  check_replayable(design);
}

TrialData TrialData::of_fit(const Database& database, const Run& fit) {
  if (const auto data = read_run(database, fit.data)) return {database, *data};
  throw BadInput("{} lacks '{}', which run {} was fitted to; merge it into the database that has it",
                 database.path().string(), fit.name, fit.id);
}

void TrialData::for_each(const std::function<void(std::int64_t, const Subject&)>& visit) const {
  std::int64_t number = 0;
  for (const auto& cohort : cohorts_) {
    read_subjects(database_, cohort.id, {.trials = true, .kept = design.features.follow_subjects},
                  [&](Subject& subject) {
                    if (cohorts_.size() > 1) subject.condition = cohort.agent;
                    visit(++number, subject);
                  });
  }
}

void TrialData::for_each(const Records& records, const std::function<void(std::size_t, const Subject&)>& visit) const {
  std::size_t record = 0;
  for_each([&](std::int64_t number, const Subject& subject) {
    while (record < records.all.size() && records.all[record].source == number) visit(record++, subject);
  });
}

Records TrialData::records(RecordPlan plan, const Words& excluded) const {
  plan.pairs_namesakes = cohorts_.size() > 1;
  Records found(design, std::move(plan));
  for_each([&](std::int64_t number, const Subject& subject) {
    if (!index_of(excluded, subject.name)) found.add(subject, number);
  });
  return found;
}

std::string TrialData::name_of(const Run& data) {
  return data.is_import() ? data.name : fmt::format("run {} (simulated)", data.id);
}

void check_replayable(const Design& design) {
  const auto batch = std::ranges::find(design.phases, false, &PhaseDesign::has_trials);
  if (batch == design.phases.end()) return;
  throw BadInput("the phase '{}' is a batch, which leaves no trials to fit to; give that phase 'blocks'", batch->name);
}

Words suit_to_data(std::span<Model> models, const TrialData& data, const Records& records) {
  check_times(models, records);
  const Task task = records.task();
  Words notices;
  for (Model& model : models) {
    model.suit(task);
    if (const auto notice = cue_notice(model.agent, task.stimuli)) notices.push_back(*notice);
    if (!data.design.sides_known && drop_sides(model)) {
      notices.push_back(
          fmt::format("{} has no sides, so the bias of '{}' is fixed at 0.", data.name(), model.agent.label));
    }
  }
  return notices;
}

}  // namespace relata::fitting

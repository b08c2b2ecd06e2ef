#include "fitting/recovery.hpp"

#include <algorithm>
#include <numeric>

#include "engine/simulate.hpp"
#include "fitting/fit_tables.hpp"
#include "fitting/maximum_likelihood.hpp"
#include "fitting/model_selection.hpp"
#include "fitting/sample_statistics.hpp"
#include "support/random.hpp"

namespace relata {
namespace {

constexpr double about_the_default = 0.12;  // in positions: a rate or a beta is up to three times smaller or larger
constexpr double convincing = 0.95;
constexpr double wanted_power = 0.8;
constexpr int resamples = 200;
constexpr int most_subjects = 500;

// The agent as a fit would take it, were none of its real parameters given. Its values stay, for those not freed.
AgentSpec unfixed(AgentSpec agent) {
  for (std::size_t index = 0; index < agent.values.size(); ++index) {
    const Parameter& parameter = agent.parameters()[index];
    auto& range = agent.ranges[index];
    if (parameter.fitted_by_default() && (range || agent.given[index])) {
      // The search must hold the truth with room to spare, or its bounds would give the answer away.
      const Interval truth = range.value_or(Interval{agent.values[index], agent.values[index]});
      const double high = std::min(2 * truth.high, std::midpoint(truth.high, parameter.bounds.high));
      const double low = truth.low > 0 ? std::max(truth.low / 2, std::midpoint(truth.low, parameter.bounds.low))
                                       : std::max(2 * truth.low, std::midpoint(truth.low, parameter.bounds.low));
      if (range || low < parameter.fit.low || high > parameter.fit.high) {
        range = Interval{std::min(parameter.fit.low, low), std::max(parameter.fit.high, high)};
      }
    }
    agent.given[index] = false;
  }
  return agent;
}

Model truths_for(const AgentSpec& agent, const Model& fitted) {
  Model truths{agent, {}};
  const Point defaults = fitted.default_point();
  for (std::size_t axis = 0; axis < fitted.dimensions(); ++axis) {
    const FreeParameter& searched = fitted.free[axis];
    if (agent.given[searched.index]) continue;
    const Interval near{searched.value_at(defaults[axis] - about_the_default),
                        searched.value_at(defaults[axis] + about_the_default)};
    truths.free.emplace_back(agent.parameters()[searched.index], searched.index,
                             agent.ranges[searched.index].value_or(near));
  }
  return truths;
}

// A subject's true agent, and the trials that it made.
std::pair<AgentSpec, Replay> simulate_case(const Recovery& recovery, std::size_t source, const FitPlan& plan,
                                           std::int64_t subject, std::uint64_t seed) {
  Random random(seed, subject, "truth");
  Point point(recovery.simulated[source].dimensions());
  for (double& position : point) position = random.uniform();
  const AgentSpec truth = recovery.simulated[source].at(point);
  const auto trials = simulate_subject({recovery.paradigm, truth, seed, Log::trials}, subject).trials;
  // Another seed, since a fit to real subjects cannot know the weights that they started from either.
  return {truth, Replay(recovery.paradigm.design, plan.replay, trials, ~seed, subject)};
}

FitRow fit_case(const Model& model, const Replay& replay, const AgentSpec& truth, std::int64_t subject,
                const FitPlan& plan, std::uint64_t seed) {
  try {
    FitRow row = fit_together(model, {&replay, 1}, plan, seed);
    row.subject = std::to_string(subject);
    row.condition = truth.label;
    return row;
  } catch (const AgentFailure& failure) {
    throw AgentFailure("agent '{}', fitted to subject {} of '{}': {}", model.agent.label, subject, truth.label,
                       failure.what());
  }
}

// One fitted agent's rows for the subjects of one simulated agent.
std::vector<FitRow> rows_for(const StoredFit& fit, std::size_t simulated, std::size_t fitted) {
  std::vector<FitRow> rows;
  std::ranges::copy_if(rows_of(fit, fitted), std::back_inserter(rows),
                       [&](const FitRow& row) { return row.condition == fit.agents[simulated].agent; });
  return rows;
}

// The share of resampled studies of that size which find for the first of two agents.
double power_at(int subjects, const std::vector<std::vector<double>>& log_evidence, std::uint64_t seed) {
  const auto verdicts = parallel_map(resamples, [&](std::int64_t study) {
    Random random(seed, study, "power");
    std::vector<std::vector<double>> sample(subjects);
    for (auto& subject : sample) subject = log_evidence[random.below(log_evidence.size())];
    return static_cast<double>(select_models(sample).protected_exceedance[0] > convincing);
  });
  return mean_of(verdicts).mean;
}

}  // namespace

Recovery::Recovery(Paradigm protocol, const std::vector<AgentSpec>& agents, const std::optional<Words>& free)
    : paradigm(std::move(protocol)) {
  check_replayable(paradigm.design);
  std::vector<AgentSpec> searched;
  for (const auto& agent : agents) {
    AgentSpec& open = searched.emplace_back(unfixed(agent));
    // A range that was only widened must not free a parameter that --free leaves out.
    for (std::size_t index = 0; free && index < open.ranges.size(); ++index) {
      if (!agent.ranges[index] && !index_of(*free, agent.parameters()[index].name)) open.ranges[index].reset();
    }
  }
  fitted = models_of(searched, free);
  for (std::size_t agent = 0; agent < agents.size(); ++agent)
    simulated.push_back(truths_for(agents[agent], fitted[agent]));
}

FitJobs recovery_jobs(Recovery recovery, const FitPlan& plan, std::int64_t subjects, std::uint64_t seed) {
  for (std::size_t agent = 0; agent < recovery.fitted.size(); ++agent) {
    std::vector<Replay> sample;
    while (std::ssize(sample) < subjects && sample.size() < subjects_to_find_jumps) {
      sample.push_back(
          simulate_case(recovery, agent, plan, std::ssize(sample) + 1, seed).second.first(trials_to_find_jumps));
    }
    mark_jagged(recovery.fitted[agent], sample, seed);
  }
  const std::int64_t count = subjects * std::ssize(recovery.simulated);
  return {count, [=, recovery = std::move(recovery)](std::int64_t job, const Progress& /*progress*/) {
            const std::size_t source = job / subjects;
            const std::int64_t subject = job % subjects + 1;
            const auto [truth, replay] = simulate_case(recovery, source, plan, subject, seed);

            std::vector<FitRow> rows;
            for (const auto& model : recovery.fitted) {
              FitRow& row = rows.emplace_back(fit_case(model, replay, truth, subject, plan, seed));
              row.agent = rows.size() - 1;
              row.position = job + 1;
            }
            for (auto& parameter : rows[source].parameters)
              parameter.truth = truth.values[truth.index_of(parameter.name)];
            return rows;
          }};
}

Table recovery_table(const StoredFit& fit) {
  Table table{
      .title = fmt::format("Run {}: recovery on {}, {} of each agent", fit.run.id, fit.run.name,
                           counted(fit.run.subjects, "simulated subject")),
      .columns = {"agent", "parameter", "true_low", "true_high", "median", "bias", "error", "correlation", "coverage",
                  "not_identified"},
      .notes = {"median is of the estimates, bias of estimate minus truth, and error of its size. correlation is "
                "Spearman's. coverage is the share of 95% intervals that hold the truth."}};
  for (std::size_t agent = 0; agent < fit.agents.size(); ++agent) {
    const auto rows = rows_for(fit, agent, agent);
    for (std::size_t axis = 0; axis < rows.at(0).parameters.size(); ++axis) {
      std::vector<double> truths, estimates, errors, sizes;
      Mean covered;
      Mean unidentified;
      for (const auto& row : rows) {
        const FittedParameter& parameter = row.parameters[axis];
        truths.push_back(parameter.truth);
        estimates.push_back(parameter.value);
        sizes.push_back(std::abs(errors.emplace_back(parameter.value - parameter.truth)));
        covered.add(parameter.interval.low <= parameter.truth && parameter.truth <= parameter.interval.high ? 1 : 0);
        unidentified.add(parameter.identified ? 0 : 1);
      }
      table.rows.push_back({fit.agents[agent].agent, rows[0].parameters[axis].name, std::ranges::min(truths),
                            std::ranges::max(truths), quantile(estimates, 0.5), quantile(errors, 0.5),
                            quantile(sizes, 0.5), rank_correlation(truths, estimates), covered.estimate().mean,
                            unidentified.estimate().mean});
    }
  }
  return table;
}

Table confusion_table(const StoredFit& fit) {
  Table table{.title = "Confusion of agents",
              .columns = {"simulated", "fitted", "share"},
              .notes = {"The share of one agent's subjects that the other fits best, by BIC. Ties are shared."}};
  const std::size_t agents = fit.agents.size();
  for (std::size_t simulated = 0; simulated < agents; ++simulated) {
    std::vector<std::vector<FitRow>> rows;
    for (std::size_t fitted = 0; fitted < agents; ++fitted) rows.push_back(rows_for(fit, simulated, fitted));
    std::vector<Mean> shares(agents);
    for (std::size_t subject = 0; subject < rows[0].size(); ++subject) {
      const auto bic = [&](const std::vector<FitRow>& fitted) { return fitted[subject].bic; };
      const double least = bic(*std::ranges::min_element(rows, {}, bic));
      const auto wins = [&](const std::vector<FitRow>& fitted) { return bic(fitted) < least + tied_bic; };
      const double credit = 1 / static_cast<double>(std::ranges::count_if(rows, wins));
      for (std::size_t fitted = 0; fitted < agents; ++fitted) shares[fitted].add(wins(rows[fitted]) ? credit : 0);
    }
    for (std::size_t fitted = 0; fitted < agents; ++fitted) {
      table.rows.push_back({fit.agents[simulated].agent, fit.agents[fitted].agent, shares[fitted].estimate().mean});
    }
  }
  return table;
}

Table power_table(const StoredFit& fit) {
  Table table{.title = "Subjects needed",
              .columns = {"simulated", "rival", "subjects", "power"},
              .notes = {fmt::format("The fewest subjects with which {:g}% of studies give the simulated agent a "
                                    "protected exceedance probability above {}. Empty if {} are too few.",
                                    100 * wanted_power, convincing, most_subjects)}};
  for (std::size_t simulated = 0; simulated < fit.agents.size(); ++simulated) {
    const auto own = rows_for(fit, simulated, simulated);
    for (std::size_t rival = 0; rival < fit.agents.size(); ++rival) {
      if (rival == simulated) continue;
      std::vector<std::vector<double>> log_evidence;
      for (const auto& row : rows_for(fit, simulated, rival)) {
        log_evidence.push_back({-own.at(log_evidence.size()).bic / 2, -row.bic / 2});
      }
      int subjects = 1;
      double power = 0;
      while (power < wanted_power && subjects < most_subjects) {
        subjects = std::min(most_subjects, subjects + 1 + subjects / 10);
        power = power_at(subjects, log_evidence, fit.run.seed);
      }
      table.rows.push_back({fit.agents[simulated].agent, fit.agents[rival].agent,
                            power < wanted_power ? Value() : Value(subjects), power});
    }
  }
  return table;
}

}  // namespace relata

#include "fitting/recovery_tables.hpp"

#include <algorithm>
#include <numeric>

#include "fitting/fit_tables.hpp"
#include "fitting/model_selection.hpp"
#include "fitting/sample_statistics.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace relata {
namespace {

constexpr double convincing = 0.95;
constexpr double wanted_power = 0.8;
constexpr int resamples = 200;
constexpr int most_subjects = 500;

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

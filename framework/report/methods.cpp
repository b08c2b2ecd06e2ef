#include "report/methods.hpp"

#include <algorithm>
#include <regex>

#include "dataset/curve.hpp"
#include "fitting/priors.hpp"
#include "fitting/trials/comparison_tables.hpp"
#include "fitting/trials/guessing.hpp"
#include "inference/statistics.hpp"
#include "store/imports.hpp"

namespace relata {
namespace {

using fitting::Fit, fitting::Level;

// " (doi 10.1/x; doi 10.2/y)", for those that the text holds.
std::string sources_in(const std::string& text) {
  static const std::regex doi(R"(\b10\.\d{4,9}/[^\s,;]*[^\s,;.)])");
  Words found;
  for (std::sregex_iterator match(text.begin(), text.end(), doi), end; match != end; ++match) {
    if (!index_of(found, "doi " + match->str())) found.push_back("doi " + match->str());
  }
  return found.empty() ? "" : " (" + join(found, "; ") + ")";
}

std::string data_sentences(const Database& database, const Fit& fit) {
  std::int64_t trials = 0;
  for (const FitRow& row : fit.agents.front().rows) trials += row.trials;
  const auto data = read_run(database, fit.run.data);
  const bool is_real = data && data->is_import();
  Words sentences{fmt::format("We fitted {} of {} from {}{}.", counted(trials, "choice"),
                              counted(fit.run.subjects, is_real ? "subject" : "simulated subject"), fit.run.name,
                              is_real ? sources_in(read_import(database, data->id).notes) : "")};
  const Words& excluded = fit.plan.excluded;
  sentences.push_back(excluded.empty()
                          ? "No subject was excluded."
                          : fmt::format("We excluded {}: {}.", counted(excluded.size(), "subject"), join(excluded)));
  sentences.push_back("Missed, correction and watched trials were not scored. " +
                      fitting::replay_note(fit.plan.replay));
  if (fit.plan.draws != fitting::sides_known) {
    sentences.push_back(fmt::format("The data does not record sides, so the likelihood was averaged over {} of them.",
                                    counted(fit.plan.draws, "draw")));
  }
  return join(sentences, " ");
}

std::string model_sentence(const AgentFit& agent, const RecordedPlugins& plugins) {
  std::string about;
  try {
    const auto plugin = plugins.plugin_for(agent.cohort.recorded());
    about = fmt::format(": \"{}\"{}", plugin->summary(), sources_in(std::string(plugin->details())));
  } catch (const BadInput&) {
    about = ", a plugin with the checksum " + agent.cohort.plugin_hash;
  }
  const Words free = agent.rows.empty() ? names_of(agent.priors) : names_of(agent.rows.front().parameters);
  Words fixed = split(agent.cohort.settings, ',');
  std::erase_if(fixed, [&](const std::string& setting) {
    return setting.empty() || index_of(free, setting.substr(0, setting.find('=')));
  });
  return fmt::format("The model {}{}. It had {}{}.", agent.label(), about,
                     free.empty() ? "no free parameter" : "the free parameters " + listed(free),
                     fixed.empty() ? "" : ", and the settings " + listed(fixed));
}

std::string traces_sentence(const fitting::FitPlan& plan) {
  Words each;
  for (const auto& [weight, rate] : plan.traces) each.push_back(fmt::format("{} at a rate of {}", weight, rate));
  if (!each.empty()) return fmt::format("A test on the data found choice traces, so every model had {}.", listed(each));
  return plan.sought_traces ? "A test on the data found no choice traces, so none was fitted." : "";
}

// Each parameter once, unless agents differ in it.
std::string of_each_parameter(std::span<const AgentFit> agents, bool uses_priors,
                              const std::function<std::string(const Table&, std::size_t)>& describe) {
  const Table priors = fitting::prior_table(agents, uses_priors);
  std::vector<std::pair<std::string, std::string>> rows;
  for (std::size_t row = 0; row < priors.rows.size(); ++row)
    rows.emplace_back(priors.at(row, "parameter").exact(), describe(priors, row));
  Words each;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto differs = [&](const auto& other) { return other.first == rows[row].first && other != rows[row]; };
    const std::string whose = std::ranges::any_of(rows, differs) ? " of " + priors.at(row, "agent").exact() : "";
    const std::string text = rows[row].first + whose + " " + rows[row].second;
    if (!index_of(each, text)) each.push_back(text);
  }
  return join(each, "; ");
}

std::string box_sentence(std::span<const AgentFit> agents) {
  const std::string boxes = of_each_parameter(agents, false, [](const Table& priors, std::size_t row) {
    return fmt::format("from {:.3g} to {:.4g}", priors.at(row, "search_low").number(),
                       priors.at(row, "search_high").number());
  });
  return boxes.empty() ? "" : fmt::format("The search covered {}.", boxes);
}

std::string prior_sentence(const Fit& fit) {
  const std::string priors = of_each_parameter(fit.agents, true, [](const Table& table, std::size_t row) {
    const auto number = [&](const char* column) { return table.at(row, column).number(); };
    return fmt::format("{} scale, {:.2g} to {:.3g}, spread {:.2g}, effect {:.2g}", table.at(row, "scale").exact(),
                       number("low"), number("high"), number("spread"), number("effect"));
  });
  if (priors.empty()) return "";
  return "On its scale, each parameter had a normal prior on the population's mean, a scaled inverse chi-squared prior "
         "with one degree of freedom on its variance, and a normal prior about 0 on each effect. The scales, the "
         "central 90% of the first prior, and the widths of the other two were: " +
         priors + ".";
}

std::string posterior_sentences(const Fit& fit) {
  inference::Convergence worst{0, fitting::infinity, fitting::infinity};
  std::size_t draws = std::numeric_limits<std::size_t>::max();
  Words terms;
  for (const AgentFit& agent : fit.agents) {
    for (const Quantity& quantity : agent.posterior) {
      worst = inference::worst_of(std::array{worst, inference::diagnose(quantity.draws, inference::chain_count)});
      draws = std::min(draws, quantity.draws.size());
      if (quantity.kind == Quantity::Kind::effect && !index_of(terms, quantity.term)) terms.push_back(quantity.term);
    }
  }
  const Words& formulas = fit.plan.effects;
  const std::string effects =
      terms.empty() ? ""
                    : fmt::format(
                          " The effects were {}. One was called different if its central 95% interval left out 0, "
                          "with no correction for their number. No conclusion was drawn where it traded off with "
                          "another, or where power-scaling showed that the prior decided its parameter (Kallioinen et "
                          "al. 2024, doi 10.1007/s11222-023-10366-5).",
                          formulas.empty() ? "those of condition" : listed(formulas));
  return fmt::format(
      "Subjects' parameters were modelled as draws from a normal population on each parameter's scale.{} The posterior "
      "was sampled by {} Metropolis-within-Gibbs chains, of which at least {} were kept. Over the population's "
      "quantities, the rank-normalised R-hat was at most {:.3f}, and the bulk and tail effective sample sizes at least "
      "{:.0f} and {:.0f} (Vehtari et al. 2021, doi 10.1214/20-BA1221).",
      effects, inference::chain_count, counted(draws, "draw"), worst.rhat, worst.bulk_ess, worst.tail_ess);
}

std::string guessing_sentence(const Fit& fit) {
  const auto allows_guessing = [](const AgentFit& agent) {
    return index_of(names_of(agent.priors), "lapse").has_value();
  };
  return std::ranges::any_of(fit.agents, allows_guessing) ? fmt::format(
                                                                "Where lapse was free and times were not fitted, each "
                                                                "subject had a prior chance of {} of only guessing.",
                                                                fitting::Guessing::prior_chance)
                                                          : "";
}

Words trial_sentences(const Database& database, const Fit& fit, const RecordedPlugins& plugins) {
  Words sentences{data_sentences(database, fit)};
  for (const AgentFit& agent : fit.agents) sentences.push_back(model_sentence(agent, plugins));
  sentences.push_back(traces_sentence(fit.plan));
  if (fit.has_posterior()) {
    sentences.insert(sentences.end(), {posterior_sentences(fit), guessing_sentence(fit)});
  } else if (!fit.agents.front().priors.empty()) {
    sentences.emplace_back(
        fit.plan.level == Level::subject
            ? "Parameters were estimated for each subject by maximum likelihood, with 95% profile-likelihood intervals."
            : "Parameters were estimated for each condition by maximum likelihood, with 95% profile-likelihood "
              "intervals adjusted for the variation between subjects (Chandler and Bate 2007, doi "
              "10.1093/biomet/asm015).");
    sentences.push_back(box_sentence(fit.agents));
  }
  const auto& evidence = fit.agents.front().evidence;
  if (!evidence.empty()) {
    sentences.push_back(
        "Models were compared by their log evidence, with each subject's parameters integrated out by adaptive "
        "importance sampling. " +
        fitting::verdict_note(evidence));
  }
  if (fit.has_posterior() || !evidence.empty()) sentences.push_back(prior_sentence(fit));
  return sentences;
}

Words curve_sentences(const Database& database, const Run& run, const RecordedPlugins& plugins) {
  const bool is_shipped = index_of(shipped_curves(), run.compared_with).has_value();
  Words sentences{fmt::format("We fitted the mean accuracies of {}{}, by simulating the protocol \"{}\".",
                              run.compared_with, is_shipped ? sources_in(load_curve(run.compared_with).citation) : "",
                              run.name)};
  const auto agents = read_agent_fits(database, run.id);
  for (const AgentFit& agent : agents) sentences.push_back(model_sentence(agent, plugins));
  sentences.insert(
      sentences.end(),
      {"The fit minimised the squared gaps, each over the data's squared standard error where that was known.",
       box_sentence(agents),
       fmt::format("Errors were then measured on {} of each model, which the search had not met.",
                   counted(run.subjects, "simulated subject"))});
  return sentences;
}

}  // namespace

std::string methods_of(const Database& database, const Run& run, const RecordedPlugins& plugins) {
  Words sentences = run.is_curve_fit() ? curve_sentences(database, run, plugins)
                                       : trial_sentences(database, Fit::read(database, run), plugins);
  sentences.push_back(fmt::format("The analysis used relata {} with the seed {}, by the command: {}", run.version,
                                  run.seed, run.command));
  std::erase(sentences, "");
  return join(sentences, " ");
}

}  // namespace relata

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "calibration.hpp"
#include "fitting/trials/hierarchy.hpp"
#include "inference/statistics.hpp"
#include "paradigm/reader.hpp"
#include "studies.hpp"

using namespace relata;
using namespace relata::fitting;
using namespace relata::inference;

namespace {

// The mean of some draws, and its Monte Carlo error.
Estimate posterior_mean(const std::vector<float>& draws) {
  const Estimate mean = mean_of(std::vector<double>(draws.begin(), draws.end()));
  return {mean.mean, mean.sem * std::sqrt(static_cast<double>(mean.n) / diagnose(draws, chain_count).bulk_ess)};
}

// A lab's file of simulated subjects. Each call of add() is one subject in one condition, with noise of its own.
class Lab {
 public:
  void add(int subject, const std::string& condition, double age, const std::string& agent) {
    for (const Trial& trial : simulated(paradigm_, parse_spec(agent), 1, ++records_).trials) {
      const auto item = [&](Item which) { return paradigm_.design.items[which]; };
      file += fmt::format("{},{},{},{},{},{}\n", subject, condition, age, item(trial.left), item(trial.right),
                          item(trial.chose_left() ? trial.left : trial.right));
    }
  }

  std::string file = "subject,condition,age,left,right,chosen\n";

 private:
  Paradigm paradigm_ = load_paradigm("ti7-human");
  int records_ = 0;
};

bool excludes_zero(const Table& effects, const std::string& parameter, const std::string& term) {
  const auto end = [&](const char* column) {
    return cell(effects, {{"parameter", parameter}, {"term", term}}, column);
  };
  return end("low") > 0 || end("high") < 0;
}

}  // namespace

TEST_CASE("the posterior of a population is that of quadrature") {
  const Model model = model_of("random:bias=-3..3", Words{"bias"});
  const std::vector<int> lefts{12, 17, 20, 22, 25, 29};
  std::vector<std::vector<double>> likelihoods(lefts.size());
  constexpr int nodes = 100;
  constexpr double step = 0.08;
  for (std::size_t subject = 0; subject < lefts.size(); ++subject) {
    for (int node = -nodes; node <= nodes; ++node) {
      const double p = logistic(6 * logistic(node * step) - 3);
      likelihoods[subject].push_back(std::pow(p, lefts[subject]) * std::pow(1 - p, 30 - lefts[subject]));
    }
  }
  double total = 0;
  double mean_mu = 0;
  double mean_log_sigma = 0;
  for (double mu = -3; mu < 5; mu += 0.2) {
    for (double log_sigma = -2.2; log_sigma < 2; log_sigma += 0.15) {
      const double sigma = std::exp(log_sigma);
      double density = std::exp(-mu * mu / 2 / 1.8 / 1.8 - 0.125 / sigma / sigma) / sigma;
      for (const auto& likelihood : likelihoods) {
        // Beyond the last nodes, the likelihood is as at them.
        double integral = likelihood.front() * std::erfc((nodes * step + mu) / sigma / std::numbers::sqrt2) / 2 +
                          likelihood.back() * std::erfc((nodes * step - mu) / sigma / std::numbers::sqrt2) / 2;
        for (int node = -nodes; node <= nodes; ++node) {
          const double score = (node * step - mu) / sigma;
          integral +=
              likelihood[node + nodes] * std::exp(-score * score / 2) * step / sigma / std::sqrt(2 * std::numbers::pi);
        }
        density *= integral;
      }
      total += density;
      mean_mu += density * mu;
      mean_log_sigma += density * log_sigma;
    }
  }

  const Records records = side_choices(lefts, 30);
  const Chains chains = sample_posterior(population_of(model, records, {model, records}), {.least_draws = 8000});
  CHECK(chains.convergence.reached());
  CHECK(chains.population.length() * chain_count >= 8000);
  const Estimate mu = posterior_mean(chains.population.of(0));
  const Estimate log_sigma = posterior_mean(chains.population.of(1));
  CHECK(mu.mean == near(mean_mu / total, 4 * mu.sem));
  CHECK(log_sigma.mean == near(mean_log_sigma / total, 4 * log_sigma.sem));
}

TEST_CASE("chains that reach their cap unconverged give no posterior") {
  const Records records = side_choices({12, 17, 20, 22, 25}, 30);
  CHECK_THROWS_WITH(
      fit_hierarchy(model_of("random", Words{"bias"}), records, {}, {.least_draws = 200, .most_rounds = 50}),
      Catch::Contains("did not converge"));
}

TEST_CASE("a hierarchy brings short subjects' estimates nearer the truth, and describes their population") {
  const Workspace here;
  here.run("run ti7-human --agent q-learning:rate=0.15,beta=4 --subjects 15");
  const std::string fit = "fit 1 --agent q-learning:lapse=0 --show fits --by ";
  const auto error = [](const Table& fits) {
    Mean squares;
    for (std::size_t row = 0; row < fits.rows.size(); ++row)
      squares.add(std::pow(fits.at(row, "rate").number() - 0.15, 2));
    return std::sqrt(squares.estimate().mean);
  };
  const Table alone = here.run(fit + "subject");
  const Table shrunken = here.run(fit + "hierarchical --report fit.html --threads 2");
  CHECK(error(shrunken) < error(alone) / 2);
  CHECK(here.run(fit + "hierarchical --threads 1").rows == shrunken.rows);
  CHECK_MENTIONS(here.read("fit.html"), "Median beta");

  const Table group = here.run("fits --show group");
  const auto beta = [&](const char* column) { return cell(group, {{"parameter", "beta"}}, column); };
  CHECK(beta("low") < 4);
  CHECK(beta("high") > 4);
  CHECK(beta("rhat") < 1.01);
  CHECK(std::min(beta("ess"), beta("tail_ess")) >= 400);

  const Table draws = here.run("fits --show draws");
  CHECK(Words(draws.columns.begin(), draws.columns.begin() + 4) ==
        Words{".chain", ".iteration", ".draw", "rate_median"});
  CHECK(draws.rows.size() >= 2000);
  CHECK(draws.rows.back().front().number() == 4);
  std::vector<double> betas;
  for (std::size_t row = 0; row < draws.rows.size(); ++row) betas.push_back(draws.at(row, "beta_median").number());
  CHECK(quantile(betas, 0.975) == beta("high"));
  CHECK_MENTIONS(here.refusal("fits 2 --show group"), "--by hierarchical");
}

TEST_CASE("the draws of several agents lie side by side, so that no reader pools them") {
  const Workspace here;
  here.run("run ti7-human --agent elo --subjects 5");
  const Table draws = here.run("fit 1 --agent elo:label=one q-learning:label=two --free beta --show draws");
  CHECK_FALSE(index_of(draws.columns, "agent"));
  CHECK(index_of(draws.columns, "one_beta_median"));
  CHECK(index_of(draws.columns, "two_beta_median"));
  CHECK(draws.at(draws.rows.size() - 1, ".draw").number() == static_cast<double>(draws.rows.size()));
}

TEST_CASE("a covariate's unit changes no finding, and one too large to be a measurement is refused") {
  const auto effect_at = [](double unit) {
    const Workspace here;
    Lab lab;
    for (int subject = 0; subject < 8; ++subject)
      lab.add(subject, "all", subject * unit, fmt::format("random:bias={}", 0.2 * subject));
    here.write("lab.csv", lab.file);
    here.run("import lab.csv --as lab --covariate age");
    return here.attempt("fit lab --agent random --free bias --effects 'bias ~ age' --show effects");
  };
  for (const double unit : {1e-12, 1.0, 1e15})
    CHECK(effect_at(unit).table.at(0, "value").number() * unit == near(0.2, 0.06));
  const Reply huge = effect_at(1e155);
  CHECK(huge.status == 2);
  CHECK_MENTIONS(huge.notices, "age");
}

TEST_CASE("a parameter of which no subject says anything keeps its prior and is flagged") {
  const Workspace here;
  here.run("run ti7-human --agent random:bias=0.5 --subjects 6");
  const Table fits = here.run("fit 1 --agent random --free beta,bias --by hierarchical --show fits");
  CHECK_MENTIONS(fits.at(0, "flags").exact(), "not identified: beta");
  CHECK(fits.at(0, "beta_low").number() < 0.5);
  CHECK(fits.at(0, "beta_high").number() > 50);
}

TEST_CASE("a median that is all but known is identified, though the prior on another nudges it", "[long]") {
  const Workspace here;
  here.run("run ti7-human --agent q-learning:rate=0.12~0.02,beta=6~0.5 --subjects 100 --seed 5");
  const Table group = here.run("fit 1 --agent q-learning --show group");
  CHECK(cell(group, {{"parameter", "beta"}}, "value") == near(6, 0.3));
  CHECK_FALSE(group.at(1, "flags").exact().starts_with("not identified"));
  CHECK_MENTIONS(group.at(2, "flags").exact(), "not identified");
}

TEST_CASE("an effect between subjects is found in the parameter that differs, and so is that of a covariate") {
  const Workspace here;
  Lab lab;
  for (int subject = 0; subject < 24; ++subject) {
    const int age = 20 + 4 * (subject / 2);
    lab.add(subject, subject % 2 == 0 ? "patient" : "control", age,
            fmt::format("random:bias={}", (subject % 2 == 0 ? 1.0 : 0.4) + 0.02 * (age - 42)));
  }
  here.write("lab.csv", lab.file);
  here.run("import lab.csv --as lab --covariate age");
  const std::string fit = "fit lab --agent random:bias=-20..20 --free bias,beta --show effects ";
  const Table unasked = here.run(fit + "--by hierarchical");
  CHECK(excludes_zero(unasked, "bias", "condition[patient]"));
  CHECK_FALSE(excludes_zero(unasked, "beta", "condition[patient]"));

  const Table both = here.run(fit + "--effects 'bias ~ condition + age'");
  REQUIRE(both.rows.size() == 2);
  CHECK(both.at(0, "reference").exact() == "control");
  CHECK(both.at(0, "baseline").number() == near(0.4, 0.2));
  CHECK(both.at(0, "value").number() == near(0.6, 0.25));
  CHECK(cell(both, {{"term", "age"}}, "value") == near(0.02, 0.008));

  CHECK_MENTIONS(here.refusal(fit + "--effects 'bias ~ aeg'"), "did you mean 'age'");
  CHECK_MENTIONS(here.refusal(fit + "--effects 'lapse ~ age'"), "free parameter 'lapse'");
  CHECK_MENTIONS(here.refusal(fit + "--effects 'bias ~ age * age'"), "by itself");
  CHECK_MENTIONS(here.refusal(fit + "--effects 'bias ~ session'"), "no sessions");
  CHECK_MENTIONS(here.refusal(fit + "--effects bias"), "~");
  CHECK_MENTIONS(here.refusal(fit + "--by subject"), "--by hierarchical");
}

TEST_CASE("an interaction is the difference between the groups' slopes, however it is written") {
  const Workspace here;
  Lab lab;
  for (int subject = 0; subject < 24; ++subject) {
    const int age = 20 + 4 * (subject / 2);
    lab.add(subject, subject % 2 == 0 ? "patient" : "control", age,
            fmt::format("random:bias={}", subject % 2 == 0 ? 0.04 * (age - 42) : 0));
  }
  here.write("lab.csv", lab.file);
  here.run("import lab.csv --as lab --covariate age");
  const std::string fit = "fit lab --agent random --free bias --show effects --effects ";
  const Table effects = here.run(fit + "'bias ~ condition * age'");
  CHECK(cell(effects, {{"term", "condition[patient]:age"}}, "value") == near(0.04, 0.012));
  CHECK(cell(effects, {{"term", "age"}}, "value") == near(0.02, 0.006));
  CHECK_FALSE(excludes_zero(effects, "bias", "condition[patient]"));
  CHECK(here.run(fit + "'bias ~ condition + age + condition:age'").rows == effects.rows);
}

TEST_CASE("each pair of many conditions has its effect, and each condition its spread") {
  const Workspace here;
  Lab lab;
  constexpr int conditions = 13;
  for (int subject = 0; subject < 3 * conditions; ++subject)
    lab.add(subject, std::string(1, static_cast<char>('a' + subject / 3)), 30,
            fmt::format("random:bias={}", subject / 3 == 2 ? 1.5 : 0));
  here.write("lab.csv", lab.file);
  here.run("import lab.csv --as lab");
  const Table effects = here.run("fit lab --agent random --free bias --show effects");
  CHECK(effects.rows.size() == conditions * (conditions - 1) / 2);
  CHECK(cell(effects, {{"term", "condition[c]"}, {"reference", "b"}}, "low") > 0);
  CHECK(cell(effects, {{"term", "condition[m]"}, {"reference", "c"}}, "high") < 0);
  CHECK(cell(here.run("fits --show conditions"), {{"condition", "c"}}, "value") == near(1.5, 0.5));
  const Words columns = here.run("fits --show draws").columns;
  CHECK(std::set(columns.begin(), columns.end()).size() == columns.size());
  CHECK(index_of(columns, "bias_effect_condition_c_against_b"));
}

TEST_CASE("a phase is a predictor within subjects, of the choice rule alone while learning carries on") {
  const Workspace here;
  here.write("p.yaml",
             "{items: 5, phases: [{name: early, pairs: all, blocks: 6}, {name: late, pairs: all, blocks: 6}]}");
  here.run("run p.yaml --agent elo:rate=0.02,beta=3 --subjects 10");
  // With too high a rate, the agent has learned all by the late phase, and only beta can follow the subjects' gain.
  const Table effects = here.run("fit 1 --agent elo:rate=0.5 --free beta --effects 'beta ~ phase' --show effects");
  CHECK(cell(effects, {{"term", "phase[late]"}}, "low") > 0);
  CHECK(here.run("fits --show fits").rows.size() == 20);
  here.run("export 2 --out regressors.csv");
  CHECK(std::ranges::count(here.read("regressors.csv"), '\n') == 1 + 10 * 240);
  CHECK_MENTIONS(here.refusal("fit 1 --agent elo --effects 'rate ~ phase'"), "--reset phase");
}

TEST_CASE("a subject without a covariate is left out by name, and a guesser is named") {
  const Workspace here;
  Lab lab;
  for (int subject = 0; subject < 9; ++subject)
    lab.add(subject, "all", 20 + subject, subject == 3 ? "random" : "elo:rate=0.2,beta=3");
  for (auto at = lab.file.find(",all,27,"); at != std::string::npos; at = lab.file.find(",all,27,", at))
    lab.file.replace(at, 8, ",all,,");
  here.write("lab.csv", lab.file);
  here.run("import lab.csv --as lab --covariate age");
  const Reply reply = here.attempt("fit lab --agent elo:rate=0.2 --effects 'beta ~ age' --show group");
  CHECK_MENTIONS(reply.notices, "with no age: 7");
  CHECK_MENTIONS(join(reply.table.notes), "hardly count: 3.");
  CHECK(cell(here.run("fits --show fits"), {{"subject", "3"}}, "nll") == near(168 * std::numbers::ln2, 1e-9));

  const Table draws = here.run("fits --show subject-draws");
  CHECK(draws.rows.size() == 8 * subject_draws);
  std::vector<double> betas;
  for (std::size_t row = 0; row < subject_draws; ++row) betas.push_back(draws.at(row, "beta").number());
  CHECK(quantile(betas, 0.5) == Approx(cell(here.run("fits --show fits"), {{"subject", "0"}}, "beta")).epsilon(0.05));
  CHECK_MENTIONS(join(here.run("fits --show check").notes), "draw of the posterior");
}

TEST_CASE("an effect within subjects is found though they differ by much more") {
  const Workspace here;
  Lab lab;
  for (int subject = 0; subject < 12; ++subject) {
    for (const bool drug : {false, true}) {
      lab.add(subject, drug ? "on" : "off", 30,
              fmt::format("elo:rate=0.1,beta={}", std::exp(0.2 * subject) * (drug ? 0.8 : 0.5)));
    }
  }
  here.write("lab.csv", lab.file);
  here.run("import lab.csv --as lab --map condition=condition,list=none");
  const std::string fit = "fit lab --agent elo:rate=0.1 --free beta ";
  CHECK_MENTIONS(here.refusal(fit), "--reset condition");
  CHECK(here.run(fit + "--reset condition").rows.size() == 24);
  const Table effects = here.run(fit + "--reset condition --show effects --report fit.html");
  CHECK(excludes_zero(effects, "beta", "condition[on]"));
  CHECK(effects.at(0, "value").number() / effects.at(0, "baseline").number() == near(0.6, 0.35));
  CHECK_MENTIONS(here.refusal("fit lab --agent elo --reset never --effects 'rate ~ condition'"),
                 "cannot change its rate");
}

TEST_CASE("the agents of one simulated run are never taken for independent groups") {
  const Workspace here;
  here.run("run ti7-human --agent elo:beta=1 elo:beta=1.5 --subjects 6");
  CHECK_MENTIONS(join(here.run("fit 1 --agent elo random --show comparison").notes), "over the 6 subjects");
  CHECK_FALSE(index_of(here.run("fits --show parameters").columns, "p"));
  CHECK(index_of(here.run("fit 1 --agent elo --free beta --show draws").columns, "beta_tau"));
}

TEST_CASE("a spread is flagged where the prior keeps it above the truth") {
  const Workspace here;
  const bool is_varied = GENERATE(false, true);
  here.run(fmt::format("run ti7-human --agent elo:rate=0.2,beta={} --subjects 24", is_varied ? "0.1..6" : "2"));
  const Table group = here.run("fit 1 --agent elo:rate=0.2,lapse=0 --show group");
  CHECK(mentions(group.at(0, "flags").exact(), "spread at most") != is_varied);
  CHECK(group.at(0, "spread").empty() != is_varied);
  CHECK((group.at(0, "spread_low").number() > 0) == is_varied);
}

// The reference is Stan's, from tests/bench/hierarchy.stan: the mean and its Monte Carlo error.
TEST_CASE("the posterior of Jensen et al.'s people is the one that Stan finds", "[.published]") {
  const Workspace here;
  here.run(import_of_jensens_people());
  for (int seed = 1; seed <= studies_or(1); ++seed) {
    const Table table = here.run(fmt::format(
        "fit people --agent q-learning:rate=0..1,beta=0..50,lapse=0,traces=off --show draws --seed {}", seed));
    for (const auto& [column, mean, error] : {std::tuple{"rate_mu", -0.42606, 0.0021274},
                                              {"beta_mu", 2.4667, 0.0089661},
                                              {"rate_sigma", -1.6065, 0.0025412},
                                              {"beta_sigma", -0.75864, 0.0054403}}) {
      std::vector<float> draws;
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const double value = table.at(row, column).number();
        draws.push_back(static_cast<float>(std::string_view(column).ends_with("sigma") ? std::log(value) : value));
      }
      const Estimate found = posterior_mean(draws);
      CHECK(found.mean == near(mean, 4 * std::hypot(error, found.sem)));
    }
  }
}

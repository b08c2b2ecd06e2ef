#include "planning/power.hpp"

#include <fmt/format.h>

#include "calibration.hpp"
#include "paradigm/reader.hpp"
#include "support/random.hpp"
#include "workspace.hpp"

using namespace relata;
using namespace relata::planning;

namespace {

const std::string protocol = R"(
items: 7
phases: [{name: train, pairs: adjacent, blocks: 11}, {name: test, pairs: all, blocks: 4, feedback: none}])";

std::string conjunctive(const std::string& alpha, const std::string& beta = "3~0.8") {
  return fmt::format("conjunctive:alpha={},rate=0.1~0.03,beta={}", alpha, beta);
}

double first(const Table& table, const std::string& column) { return table.at(0, column).number(); }

}  // namespace

TEST_CASE("power for an effect is that of the t-test") {
  // Accuracy on 100 trials of one pair, after it has been learned outright, is binomial about 1 - lapse/2. So the
  // groups' means are 0.8 and 0.75, and the variance is that of lapse/2 plus the mean of p(1 - p)/100. The noncentral t
  // distribution gives the powers for that difference and an SD of 0.0710, or of 0.0584 for the differences of like
  // subjects.
  const Workspace here;
  here.write("p.yaml",
             "{items: 2, phases: [{name: a, pairs: all, blocks: 1, choice: none}, {name: b, pairs: all, blocks: 50, "
             "feedback: none}]}");
  const std::string question =
      "power p.yaml --group elo:beta=1000,lapse=0.2..0.6 elo:beta=1000,lapse=0.3..0.7 --test overall --studies 2000 ";
  const Table between = here.run(question + "--subjects 40,20");
  CHECK(between.at(0, "subjects") == Value(20));
  CHECK(between.at(0, "power").number() == near(0.584, 0.03));
  CHECK(between.at(1, "power").number() == near(0.875, 0.03));
  CHECK(first(between, "power_sem") == near(0.011, 0.0005));
  CHECK_MENTIONS(between.answer, "reach 80% power: 40 in each group");
  CHECK(first(here.run(question + "--subjects 10 --within --correlation 1"), "power") == near(0.675, 0.03));
}

TEST_CASE("groups of unequal size have the power of Welch's test") {
  // As above. For 60 against 20, the noncentral t distribution gives 0.756.
  const Workspace here;
  here.write("p.yaml",
             "{items: 2, phases: [{name: a, pairs: all, blocks: 1, choice: none}, {name: b, pairs: all, blocks: 50, "
             "feedback: none}]}");
  const Table table = here.run(
      "power p.yaml --group elo:beta=1000,lapse=0.2..0.6 elo:beta=1000,lapse=0.3..0.7 --test overall --subjects 60:20");
  CHECK(first(table, "second_subjects") == 20);
  CHECK(first(table, "power") == near(0.756, 0.04));
}

TEST_CASE("with no true difference, power is the test's level") {
  const std::string options = GENERATE("--subjects 10", "--subjects 10 --within", "--subjects 30:6");
  CAPTURE(options);
  const Workspace here;
  here.write("p.yaml", protocol);
  const Table table = here.run(
      fmt::format("power p.yaml --group {0} {0} --test transfer --studies 800 {1}", conjunctive("0.3~0.12"), options));
  CHECK(first(table, "power") == near(0.05, 0.02));
}

TEST_CASE("a plain difference in one parameter is found by every fit, and seldom shows in another") {
  const Workspace here;
  here.write("p.yaml", protocol);
  const Table table = here.run(
      "power p.yaml --group random:bias=0~0.2 random:bias=1.5~0.2 --free bias,stick_side --subjects 8:6 --studies 10 "
      "--report power.html");
  CHECK_MENTIONS(table.title, "a difference in bias");
  CHECK(first(table, "power") == 1);
  CHECK(first(table, "false_positive_stick_side") <= 0.2);
  CHECK_MENTIONS(here.read("power.html"), "<svg");
}

TEST_CASE("a study's result depends on neither the other sizes, the threads nor the shards") {
  const Workspace here;
  const std::string question = "power tp3 --group elo:rate=0.1~0.03 elo:rate=0.2~0.03 --free rate --studies 10  ";
  const Table whole = here.run(question + "--subjects 5 --show studies --threads 1");
  Table wider = here.run(question + "--subjects 5,7 --show studies --threads 3");
  std::erase_if(wider.rows, [](const Row& row) { return row[1] == Value(7); });
  CHECK(whole.rows == wider.rows);
  for (const char* shard : {"1/2", "2/2"}) here.run(question + "--subjects 5 --shard " + shard);
  here.run("merge relata-1-of-2.db relata-2-of-2.db");
  CHECK(here.run("fits 3 --show studies").rows == whole.rows);
  CHECK_MENTIONS(here.attempt("describe 3").text, "Group 2: elo:rate=0.2~0.03");
}

TEST_CASE("a stored fit gives back the population that its subjects came from") {
  const Workspace here;
  here.run("run ti7-macaque --agent elo:rate=0.05~0.015,label=low elo:rate=0.15~0.04,label=high --subjects 25");
  const std::string level = GENERATE("hierarchical", "subject");
  here.run("fit 1 --agent elo --free rate --by " + level);
  const Database database("relata.db", Database::Access::read);
  const auto rates = [&](const std::string& text) {
    const Truths group = Truths::of_fit(text, database, load_plugin);
    Random random(1, 1, "test");
    Mean mean;
    for (int draw = 0; draw < 2000; ++draw)
      mean.add(group.drawn([&](const auto&) { return random.uniform(); }).values[0]);
    return std::pair(mean.estimate().mean, mean.estimate().sem * std::sqrt(2000));
  };
  CAPTURE(level);
  CHECK(rates("fit:2/low").first == near(0.05, 0.01));
  CHECK(rates("fit:2/high").first == near(0.15, 0.025));
  CHECK(rates("fit:2/high").second == near(0.04, 0.02));
  CHECK(rates("fit:2/high:rate=0.4~0.01").first == near(0.4, 0.001));
  CHECK(first(here.run("power ti7-macaque --group fit:2/low fit:2/high --free rate --subjects 10 --studies 10"),
              "power") >= 0.9);
  CHECK_MENTIONS(here.refusal("power tp3 --group fit:2/lwo fit:2"), "unknown condition 'lwo'");
}

TEST_CASE("a question that cannot be answered is refused before anything is stored") {
  const auto [words, message] = GENERATE(table<std::string, std::string>({
      {"tp3 --group elo elo:rate=0.1 --test alpha", "unknown parameter or effect 'alpha'"},
      {"tp3 --group elo", "takes two groups, but has 1"},
      {"tp3 --group elo elo", "the groups differ in no parameter"},
      {"tp3 --group elo elo:rate=1,beta=2", "the groups differ in rate, beta"},
      {"tp3 --group elo q-learning --test rate", "the groups have different agents"},
      {"tp3 --group elo elo --test distance", "are not enough for distance"},
      {"tp3 --group elo elo --test rate --free beta", "must name rate"},
      {"tp3 --group q-learning q-learning:loss_rate=0.3", "give loss_rate a value in both groups"},
      {"tp3 --group elo elo --test overall --correlation 0.9", "does not apply without --within"},
      {"tp3 --group elo elo --test overall --subjects 20:4", "a group has from 5 to 5000"},
      {"tp3 --group elo elo --test overall --subjects 20:10 --within", "sizes cannot differ"},
      {"tp3-batch --group ridge ridge --test alpha", "is a batch"},
      {"tp3 --group fit:1 elo", "there is no database here"},
  }));
  const Workspace here;
  CHECK_MENTIONS(here.refusal("power " + words), message);
  CHECK_FALSE(here.has("relata.db"));
}

TEST_CASE("short chains have the power of the fit as users run it", "[.slow][calibration]") {
  std::string tested = "alpha";
  std::array<std::string, 2> specs{conjunctive("0.35~0.15"), conjunctive("0.2~0.11")};
  Words free{"alpha", "rate", "beta", "lapse"};
  std::optional<double> correlation;
  std::int64_t subjects = 12;
  SECTION("alpha") {}
  SECTION("within") { correlation = 0.5; }
  SECTION("beta") {
    tested = "beta";
    subjects = 29;
    specs = {conjunctive("0.3~0.12", "2~0.5"), conjunctive("0.3~0.12", "5~1")};
  }
  SECTION("rate") {
    tested = "rate";
    specs = {"q-learning:rate=0.1~0.03,beta=4~1", "q-learning:rate=0.18~0.05,beta=4~1"};
    free.erase(free.begin());
  }
  const auto truths = [](const std::string& spec) { return Truths(parse_spec(spec, Ranges::drawn)); };
  const PowerAnalysis analysis(
      {parse_paradigm(protocol, "test"), {truths(specs[0]), truths(specs[1])}, {}, 1, correlation},
      {.subjects = {{subjects, subjects}}, .free = free});
  Mean by_short;
  Mean by_full;
  for (std::int64_t study = 1; study <= studies_or(100); ++study) {
    by_short.add(analysis.run_study(study).tests.front().different == true ? 1 : 0);
    by_full.add(analysis.run_study(study, {}).tests.front().different == true ? 1 : 0);
  }
  WARN(fmt::format("{}: power is {:.3f} by short chains and {:.3f} by full ones", tested, by_short.estimate().mean,
                   by_full.estimate().mean));
  CHECK(by_short.estimate().mean == near(by_full.estimate().mean, 0.05));
}

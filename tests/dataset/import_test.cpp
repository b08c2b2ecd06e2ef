#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>

#include "dataset/rows/spool.hpp"
#include "store/designs.hpp"
#include "support/table_writer.hpp"
#include "workspace.hpp"

using namespace relata;

namespace {

std::string csv(const Table& table) {
  const auto text = table_text(table, Format::csv);
  return text.substr(text.find('\n') + 1);
}

class Lab : public Workspace {
 public:
  // Imports the content under a new name.
  Reply import(const std::string& content, const std::string& options = "") {
    write("lab.csv", content);
    Reply reply = attempt(fmt::format("import lab.csv --as lab{} {}", ++imports_, options));
    INFO(content << reply.notices);
    REQUIRE(reply.status == 0);
    return reply;
  }

  [[nodiscard]] std::string refuse(const std::string& content, const std::string& options = "") const {
    write("lab.csv", content);
    return refusal("import lab.csv --as refused " + options);
  }

  // Of the latest run.
  [[nodiscard]] std::string trials(const std::string& columns) const {
    return csv(query(fmt::format("SELECT {} FROM trials WHERE run = (SELECT max(id) FROM runs)", columns)));
  }

 private:
  int imports_ = 0;
};

std::string repeated(const std::string& rows, int times) { return join(Words(times, rows), ""); }

const std::string clean =
    "subject,trial,left,right,correct,rt\n"
    "7,1,1,2,1,0.5\n7,2,3,2,0,1.25\n8,1,3,1,1,0.75\n8,2,2,3,,\n";

}  // namespace

TEST_CASE("a file gives the same trials however it was saved") {
  Lab lab;
  lab.import(GENERATE(
      std::string(clean),
      std::string("\xEF\xBB\xBFPilot study;;\r\n\r\nParticipant;TRIAL;Left Item;Right Item;ACC;RT (s)\r\n"
                  "7;1;1;2;TRUE;0,5\r\n7;2;3;2;no;1,25\r\n;;;;;\r\n8;1;3;1;Yes;0,75\r\n8;2;2;3;NA;NA\r\n"
                  "Mean;1,5;2,25;2;0,67;0,83\r\n"),
      std::string("id\ttrial\tleft_rank\tright_rank\tresponse\trt\n7\t1\t0\t1\t0\t.5\n8\t2\t1\t2\ttimeout\t\n"
                  "7\t2\t2\t1\t2\t1.25\n8\t1\t2\t0\t0\t.75\n"),
      std::string("subject,trial,pair,chose_left,rt\n7.0,1.0,1|2,1.0,0.5\n7,2,32,left,1.25\n"
                  "subject,trial,pair,chose_left,rt\n8,1,3 vs 1,0,0.75\n008,2,\"(2, 3)\",,\n"),
      std::string("subject,trial,left,right,choice,correct,rt\n7,1,1,2,left,1,0.5\n7,2,3,2,L,0,1.25\n"
                  "8,1,3,1,right,1,0.75\n8,2,2,3,,0,\n"),
      std::string("subject,trial,left,right,correct,rt\n7,1,1,2,1,0.5\n7,2,3,2,0,1.25\n8,1,3,1,1,0.75\n8,2,2,3,0,\n")));
  CHECK(lab.trials("subject, trial, left_item, right_item, chosen_item, correct, reward, rt") ==
        "7,1,1,2,1,1,1,0.5\n7,2,3,2,3,0,0,1.25\n8,1,3,1,1,1,1,0.75\n8,2,2,3,,,,\n");
}

TEST_CASE("the import says what it understood and what it left out") {
  Lab lab;
  const Reply reply = lab.import(clean + ",,,,0.67,\n9,1,2,2,1,1\n");
  CHECK(csv(reply.table) == fmt::format("lab1,1,2,4,1,{},2\n", 2.0 / 3));
  for (const char* part : {"1 > 2 > 3", "reward was 1 when correct", "(no items): lab.csv, line 6",
                           "(the same item twice): lab.csv, line 7"}) {
    CHECK_MENTIONS(reply.text, part);
  }
}

TEST_CASE("bad and ambiguous files are refused with the place and the cause, and store nothing") {
  const auto [content, message] = GENERATE(table<std::string, std::string>({
      {"left,right,chosen,correct\nA,B,A,1\nB,C,C,1\n", "lab.csv:3: by this row's columns C is better than B"},
      {"left,right,chosen,correct\nA,B,A,1\nB,A,A,0\n", "contradicts lab.csv:2"},
      {"left,right,chosen,chose_left\nA,B,A,1\nA,B,A,0\n", "lab.csv:3: the columns 'chosen' and 'chose_left'"},
      {"left,right,chosen\nA,B,A\nA,B,B\nA,B,C\n", "lab.csv:4: 'chosen' holds 'C'"},
      {"left,right,pair,correct\nA,B,AB,1\nB,C,CB,1\nA,C,AB,1\n", "lab.csv:4: 'pair' holds 'AB'"},
      {"better,worse,chosen,correct\nA,B,B,1\n", "lab.csv:2: the item and response columns contradict"},
      {"left,right,correct\nA,B,1\nA,B,2\n", "lab.csv:3: 'correct' holds '2'"},
      {"left,right,correct,rt\nA,B,1,0,5\n", "lab.csv:2: the row has 5 cells"},
      {"left,right,correct\ndog,cat,1\n", "--order"},
      {"one,two,three\nA,B,1\n", "--map left=COLUMN"},
      {"left,right,correct\n", "no rows"},
      {"left,right,correct,correct\nA,B,1,0\n", "could each be correct"},
      {"subject,left,right,correct\n1,A,B,1\n,A,B,1\n", "lab.csv:3: 'subject' is empty"},
      {"left,right,correct,reward\nA,B,1,1\nB,C,0,2\n", "reward_offered=reward"},
      {"id,group,left,right,correct\n1,x,A,B,1\n2,x,A,B,1\n1,y,A,B,1\n", "subject=group+id"},
      {"left,right,chosen\n" + repeated("1,2,2\n3,2,3\n", 20), "Is the order reversed? If so, give --order 3,2,1"},
      {"pair,accuracy\nAB,17\nBC,12\n", "not counts"},
  }));
  const Lab lab;
  CHECK_MENTIONS(lab.refuse(content), message);
  CHECK_FALSE(lab.has("relata.db"));
}

TEST_CASE("importing again adds nothing, and a name keeps its data") {
  const Lab lab;
  lab.write("a.csv", clean);
  lab.write("copy.csv", clean);
  lab.write("b.csv", clean + "9,1,1,2,1,1\n");
  lab.run("import a.csv copy.csv a.csv --as lab");
  CHECK_MENTIONS(lab.attempt("import copy.csv --as lab").notices, "already imported");
  CHECK_MENTIONS(lab.refusal("import b.csv --as lab"), "already named");
  for (const std::string name : {"12", "jensen2015-human", "a/b"})
    CHECK_MENTIONS(lab.refusal("import b.csv --as " + name), name);
  lab.run("import b.csv --as other --dry-run");
  CHECK(csv(lab.query("SELECT count(*) FROM trials")) == "4\n");
}

TEST_CASE("files are subjects or sessions, in the order of their numbers") {
  const Lab lab;
  lab.write("day10.csv", "left,right,correct\n3,2,0\n");
  lab.write("day2.csv", "right,left,correct\n1,0,1\n");
  lab.run("import day10.csv day2.csv --as people");
  CHECK(lab.trials("subject, left_item, right_item") == "day2,1,2\nday10,3,2\n");
  lab.run("import day10.csv day2.csv --as monkey --map session=@file --set subject=M");
  CHECK(lab.trials("subject, session, trial") == "M,day2,1\nM,day10,2\n");
}

TEST_CASE("trial numbers that restart or are negative leave the file's order") {
  Lab lab;
  lab.import("subject,trial,pair,correct\n1,2,AB,1\n1,1,AB,1\n1,2,AB,1\n2,0,AB,1\n2,-1,AB,1\n3,2,AB,1\n3,1,AB,1\n");
  CHECK(lab.trials("trial") == "2\n1\n2\n0\n-1\n1\n2\n");
}

TEST_CASE("a sorted file is replayed in its true order, or refused") {
  // Blocks restart in each phase and trials in each block. `rt` counts the trials as they happened.
  std::vector<Words> rows;
  for (const auto& [phase, pairs] : {std::pair("train", "AB CB CD BA DC BC"), {"test", "BD AB CA DA BC CD AC DB"}}) {
    for (int block = 1; block <= 3; ++block) {
      Words shown = split(pairs, ' ');
      std::rotate(shown.begin(), shown.begin() + block, shown.end());
      for (std::size_t at = 0; at < shown.size(); ++at) {
        rows.push_back(
            {phase, std::to_string(block), std::to_string(at + 1), shown[at], "1", std::to_string(rows.size() + 1)});
      }
    }
  }
  const auto sorted_by = [&](std::size_t column) {
    auto sorted = rows;
    std::ranges::stable_sort(sorted, {}, [&](const Words& row) { return row[column]; });
    std::string content = "phase,block,trial,pair,correct,rt\n";
    for (const Words& row : sorted) content += join(row, ",") + "\n";
    return content;
  };
  std::string true_order;
  for (const Words& row : rows) true_order += row[5] + "\n";
  Lab lab;
  const auto check_order = [&](const std::string& content, const std::string& options) {
    CHECK_MENTIONS(lab.import(content, options).text, "replayed in this order: train, then test.");
    CHECK(lab.trials("rt") == true_order);
  };

  check_order(sorted_by(3), "");
  CHECK_MENTIONS(lab.refuse(sorted_by(3), "--map block=none"), "the numbers repeat or are negative");
  CHECK_MENTIONS(lab.refuse(sorted_by(0)), "--order phases=train,test; if not, --order phases=test,train");
  CHECK_MENTIONS(lab.refuse(sorted_by(2)), "do not give the order of its phases");
  CHECK_MENTIONS(lab.refuse(sorted_by(0), "--order phases=train"), "lacks 'test'");
  lab.write("recipe.yaml", "phases: [Train, test]\n");
  check_order(sorted_by(0), "--order phases=train,test");
  check_order(sorted_by(2), "--recipe recipe.yaml");
  for (const char* option : {"--order phases=test,train", "--order rows=file"}) {
    CHECK_MENTIONS(lab.import(sorted_by(0), option).text, "test, then train.");
  }

  for (Words& row : rows) row[1] = std::to_string(std::stoi(row[1]) + (row[0] == "test" ? 8 : 0));
  for (const std::size_t column : {0, 1, 2, 3}) check_order(sorted_by(column), "");
}

TEST_CASE("sessions follow their numbers, while dates and alternating phases keep the file's order") {
  Lab lab;
  lab.import(GENERATE("session,trial,rt,pair,correct\nS1,1,1,AB,1\nS10,2,4,AB,1\nS10,1,3,AB,1\nS2,1,2,AB,1\n",
                      "session,trial,rt,pair,correct\n3101,1,1,AB,1\n3101,2,2,AB,1\n0102,1,3,AB,1\n0102,2,4,AB,1\n",
                      "block,TrialID,rt,pair,correct\n1,2,1,BC,1\n1,1,2,AB,1\n2,2,3,BC,1\n2,1,4,AB,1\n",
                      "phase,block,trial,rt,pair,correct\nx,1,1,1,AB,1\ny,1,1,2,AB,1\nx,2,1,3,AB,1\ny,2,1,4,AB,1\n"));
  CHECK(lab.trials("rt") == "1\n2\n3\n4\n");
}

TEST_CASE("rows pasted twice are refused, but trials that merely agree are not") {
  Lab lab;
  const std::string twice = clean + "7,1,1,2,1,0.5\n7,2,3,2,0,1.25\n";
  CHECK_MENTIONS(lab.refuse(twice), "lab.csv:6-7: 2 rows here repeat those at lab.csv:2-3");
  CHECK(lab.import(twice, "--order rows=file").table.at(0, "trials").number() == 6);
  CHECK_MENTIONS(lab.refuse("trial,pair,correct,rt\n1,AB,1,7\n1,AB,1,7\n2,BC,1,9\n2,BC,1,9\n"), "2 rows here repeat");
  CHECK(lab.import("trial,pair,correct\n" + repeated("1,AB,1\n2,BC,1\n", 2)).table.at(0, "trials").number() == 4);
}

TEST_CASE("a phase whose feedback or reward is empty throughout had no feedback") {
  Lab lab;
  const std::string header = GENERATE("phase,pair,correct,feedback\n", "phase,pair,correct,reward\n");
  const std::string error = GENERATE("train,BC,0,0\n", "train,BC,0,\n");
  lab.import(header + "train,AB,1,1\n" + error + error + repeated("test,AC,1,\ntest,AC,0,\n", 2));
  CHECK(lab.trials("reward") == "1\n0\n0\n\n\n\n\n");
  CHECK_MENTIONS(lab.refuse(header + "x,AB,1,1\n" + repeated("x,AC,1,\n", 3)), "is empty on most trials");
}

TEST_CASE("feedback that gives the outcome is empty on probes, and is unclear if it is 0 there") {
  Lab lab;
  lab.import("pair,correct,feedback\nAB,1,1\nAC,1,\nAB,0,0\nAC,0,\nBC,0,0\n");
  CHECK(lab.trials("reward") == "1\n\n0\n\n0\n");
  CHECK_MENTIONS(lab.refuse("pair,correct,feedback\n" + repeated("AB,1,1\nAC,1,0\nBC,0,0\n", 20)), "and no error");
}

TEST_CASE("an error with a response time of 0 or less is a missed trial") {
  Lab lab;
  const Reply reply = lab.import("pair,ACC,RT\nAB,1,500\nAB,0,0\nAB,0,-1\nAB,0,700\n");
  CHECK(lab.trials("correct, rt") == "1,500\n,\n,\n0,700\n");
  CHECK_MENTIONS(reply.text, "weight pairs equally");
}

TEST_CASE("reward is what was received, and is missing without feedback") {
  Lab lab;
  lab.import("pair,correct,pay,feedback\nAB,1,3,yes\nAB,0,4,yes\nAB,1,5,no\n", "--map reward_offered=pay");
  CHECK(lab.trials("reward") == "3\n0\n\n");
  lab.import("pair,correct,feedback\nAB,1,1\nAB,0,0\nAB,0,0\n");
  CHECK(lab.trials("reward") == "1\n0\n0\n");
}

TEST_CASE("a guessed column that means something else is left out, and a mapped one is refused") {
  Lab lab;
  const std::string content =
      "left,right,correct,response,block,list\nA,B,1,f,warm-up,x\nC,B,0,f,main,\nA,C,1,f,main,\n";
  const Reply reply = lab.import(content);
  for (const char* part : {"'response' was not used", "'block' was not used", "list: it is mostly empty"}) {
    CHECK_MENTIONS(reply.text, part);
  }
  CHECK(lab.trials("chosen_item, block, list") == "A,,\nC,,\nA,,\n");
  CHECK_MENTIONS(lab.refuse(content, "--map block=block"), "lab.csv:2: 'block' holds 'warm-up'");
}

TEST_CASE("always choosing left scores at chance on a file that lists the better item first") {
  Lab lab;
  const std::string rows = repeated("A,B,1\nB,C,1\nA,C,1\nB,C,0\n", 1000);
  lab.import(GENERATE("better,worse,correct\n", "left,right,correct\n") + rows);
  const Table means = lab.query(
      "SELECT avg(left_item < right_item) AS left_wins, avg(chosen_item = left_item) AS went_left, avg(correct) AS "
      "accuracy FROM trials");
  CHECK(means.at(0, "left_wins").number() == near(0.5, 0.03));
  CHECK(means.at(0, "went_left").number() == near(0.5, 0.03));
  CHECK(means.at(0, "accuracy").number() == 0.75);
  CHECK_FALSE(read_design(Database("relata.db", Database::Access::read), 1).design.sides_known);
}

TEST_CASE("orders come from the user, the rows or the names") {
  Lab lab;
  CHECK_MENTIONS(lab.import("left,right,chosen\ndog,Cat,cat\nant,cat,cat\n", "--order dog,cat,ant").text,
                 "dog > cat > ant");
  CHECK(lab.trials("correct") == "0\n1\n");
  CHECK_MENTIONS(lab.import("left,right,chosen,correct\ndog,cat,cat,1\nant,cat,cat,0\n").text, "ant > cat > dog");
  CHECK_MENTIONS(lab.import("pair,correct\nS9|S10,1\nS8|S9,1\n").text, "S8 > S9 > S10");
  lab.import("left,right,chosen\nA,B,A\nB,C,B\nA,C,A\n", "--order A,B,C,A");
  CHECK(lab.trials("correct") == "1\n1\n0\n");
  lab.import("pair,correct\nBD,1\nAE,0\n");
  CHECK(cell(lab.run("analyze lab5 --by distance"), {{"distance", "4"}}, "accuracy") == 0);
}

TEST_CASE("where each subject has their own order, items become ranks") {
  Lab lab;
  const std::string content =
      "subject,left,right,chosen,correct\n1,dog,cat,dog,1\n1,ant,cat,ant,0\n2,dog,cat,dog,0\n2,cat,ant,ant,1\n";
  CHECK_MENTIONS(lab.refuse(content), "--order subject");
  lab.import(content, "--order subject");
  CHECK(lab.trials("left_item, right_item, chosen_item") == "A,B,A\nC,B,C\nC,B,C\nB,A,A\n");
  CHECK_MENTIONS(lab.refuse(content + "2,dog,ant,dog,1\n", "--order subject"), "do not fix one order");
}

TEST_CASE("a summary table may count correct trials") {
  Lab lab;
  const Reply reply =
      lab.import(GENERATE("pair,correct,total\n", "Pair,N correct,N\n") + std::string("AB,60,80\nBC,10,20\n"));
  CHECK(reply.table.at(0, "accuracy").number() == near(0.7, 1e-12));
  CHECK_MENTIONS(lab.refuse("pair,n_correct,n\nAB,21,20\n"), "a number from 0 to 20");
}

TEST_CASE("lists with different items are pooled by rank, and a phase alone keeps its names") {
  Lab lab;
  lab.import("phase,pair,correct\none,AB,1\none,BC,1\ntwo,XY,0\ntwo,YZ,1\n");
  const Table pooled = lab.run("analyze lab1 --by pair");
  CHECK(pooled.rows.size() == 2);
  CHECK(cell(pooled, {{"pair", "AB"}}, "accuracy") == 0.5);
  CHECK(cell(lab.run("analyze lab1 --by pair --phase two"), {{"pair", "XY"}}, "accuracy") == 0);
}

TEST_CASE("conditions are summarised apart, and each serves as data") {
  Lab lab;
  lab.import("id,group,pair,n,percent correct\n1,patient,AB,10,50\n1,patient,AB,30,70\n2,control,AB,10,90\n");
  const Table pairs = lab.run("analyze lab1 --by pair");
  CHECK(cell(pairs, {{"agent", "lab1"}}, "accuracy") == near(0.775, 1e-12));
  CHECK(cell(pairs, {{"agent", "lab1/patient"}}, "accuracy") == near(0.65, 1e-12));
  CHECK(cell(lab.run("compare lab1 --to lab1/control"), {{"agent", "lab1/patient"}}, "rmse") == near(0.25, 1e-12));
}

TEST_CASE("a recipe maps, recodes and filters") {
  Lab lab;
  lab.write("recipe.yaml",
            "map: {pair: P, chosen: K, phase: T}\nvalues:\n  chosen: {f: left, j: right}\n"
            "  phase: {1..2: train, 3..9: test}\nwhere: {kind: [real]}\nmissing: [-1]\n");
  lab.import("T,P,K,kind\n1,AB,f,real\n2,CB,f,demo\n3,CA,j,real\n4,BC,-1,real\n", "--recipe recipe.yaml");
  CHECK(lab.trials("phase, chosen_item") == "train,A\ntest,A\ntest,\n");
}

TEST_CASE("importing an export gives back the same trials") {
  const Lab lab;
  lab.write("odd.yaml",
            "items: ['=x', NA, '0', 'a,b', total]\nphases:\n  - {name: '@one', pairs: adjacent, blocks: 2}\n"
            "  - {name: two, pairs: all, blocks: 3, feedback: none}\n");
  const std::string paradigm = GENERATE("odd.yaml", "tp3", "ti7-reversal", "ti7-exception", "list-linking",
                                        "ti7-new-lists", "ti5-probabilistic", "ti7-reward-either", "ti5-criterion");
  INFO(paradigm);
  const std::string columns =
      "subject, condition, list, session, phase, block, trial, correction, left_item, "
      "right_item, chosen_item, correct, reward, p_left, rt";
  lab.run("run " + paradigm + " --agent conjunctive --subjects 2");
  const std::string simulated = lab.trials(columns);
  lab.run("export --out out.csv");
  lab.run("import out.csv --as back");
  CHECK((lab.trials(columns) == simulated));
}

TEST_CASE("an export's agents stay apart") {
  const Lab lab;
  lab.run("run ti7-human --agent additive conjunctive --subjects 1");
  lab.run("export --out out.csv");
  lab.run("import out.csv --as both");
  CHECK(lab.trials("DISTINCT subject, condition") == "additive/1,additive\nconjunctive/1,conjunctive\n");
  lab.run("run ti7-human --agent additive --subjects 1 --seed 2");
  lab.run("export --out again.csv");
  CHECK(lab.run("import out.csv again.csv --as three").at(0, "subjects").number() == 3);
  lab.run("import out.csv --as one --where agent=additive");
  CHECK(lab.trials("DISTINCT subject, condition") == "1,\n");
}

TEST_CASE("the spool groups rows by subject and keeps their order, whatever its size") {
  CHECK(rc::check([] {
    Spool spool(*rc::gen::inRange(1, 9));
    std::map<std::uint32_t, std::vector<std::uint32_t>> expected;
    std::uint32_t line = 0;
    for (const auto subject : *rc::gen::container<std::vector<std::uint32_t>>(rc::gen::inRange(0U, 5U))) {
      spool.add({.subject = subject, .line = ++line});
      expected[subject].push_back(line);
    }
    decltype(expected) found;
    spool.for_each_subject([&](const std::vector<LabRow>& rows) {
      RC_ASSERT(!found.contains(rows[0].subject));
      for (const auto& row : rows) found[rows[0].subject].push_back(row.line);
    });
    RC_ASSERT(found == expected);
  }));
}

TEST_CASE("the public data sets give their published figures") {
  const char* folder = std::getenv("RELATA_TEST_DATA");
  if (folder == nullptr) {
    WARN("skipped: RELATA_TEST_DATA does not name the folder of public data");
    return;
  }
  const Lab lab;
  const auto import = [&](const std::string& file, const std::string& options) {
    return lab.run(fmt::format("import {} {}", shell_word((Path(folder) / file).string()), options));
  };
  const auto check_distances = [&](const std::string& rows, const std::vector<double>& expected) {
    const Table table = lab.query("SELECT avg(correct) AS accuracy FROM trials WHERE " + rows +
                                  " GROUP BY abs(left_item - right_item)");
    for (std::size_t row = 0; row < expected.size(); ++row)
      CHECK(table.at(row, "accuracy").number() == near(expected[row], 6e-4));
  };

  import("jensen2015-human-trials.csv", "--as people");
  check_distances("agent = 'people' AND trial >= 0", {.816, .878, .936, .947, .951, .987});
  CHECK(import("jensen2019-macaque-trials.csv", "--as gradient --map reward_offered=reward").at(0, "trials").number() ==
        48'454);
  check_distances("agent = 'gradient' AND phase = '22'", {.807, .846, .854, .853, .862, .873});
  for (const auto& [file, accuracy] : std::map<std::string, double>{
           {"plain", .510}, {"ranks-from-zero", .633}, {"summary-rows-below", .700}, {"resaved-by-excel", .648}}) {
    const Table table = import("tanner2017-raw/" + file + ".csv", "--recipe tanner2017-raw --as " + file);
    CHECK(table.at(0, "trials").number() == 1000);
    CHECK(table.at(0, "accuracy").number() == near(accuracy, 1e-9));
  }

  // The shipped curves were worked out from these files by another program. Two take each list as a unit rather than
  // each monkey.
  for (const auto& [name, file, options, tolerance] :
       std::vector<std::tuple<std::string, std::string, std::string, double>>{
           {"jensen2015-human", "-trials.csv", "--phase nonadjacent,test", 1e-4},
           {"jensen2015-macaque", "-sessions.csv", "", 1e-4},
           {"ciranka2022-human", "-distance.csv", "", 1e-4},
           {"jensen2019-macaque", "-trials.csv", "--phase test", 0.01},
           {"tanner2017-macaque", "-trials.csv", "--phase test", 0.03}}) {
    INFO(name);
    import(name + file, fmt::format("--recipe {0} --as {0}-data", name));
    CHECK(lab.run(fmt::format("compare {0}-data --to {0} {1}", name, options)).at(0, "rmse").number() < tolerance);
  }
}

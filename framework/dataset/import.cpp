#include "dataset/import.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "dataset/curve.hpp"
#include "dataset/subjects/subject_maker.hpp"
#include "store/designs.hpp"
#include "store/event.hpp"
#include "store/runs.hpp"
#include "store/subject_writer.hpp"
#include "store/tally_codec.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace relata {
namespace {

void check_name(const std::string& name) {
  if (trim(name).empty() || !is_utf8(name)) throw BadInput("the data needs a name in plain text; give --as NAME");
  if (parse_number(name)) throw BadInput("'{}' would be taken for a run's number; give the data another name", name);
  if (name.find('/') != std::string::npos)
    throw BadInput("'{}': a '/' marks a condition, so a name cannot hold one", name);
  if (index_of(shipped_curves(), name)) {
    throw BadInput("'{0}' is a shipped curve; give the data another name, such as {0}-data", name);
  }
}

// Of what is stored rather than of the files, so that it survives saving them again and changes with the recipe.
class Checksum {
 public:
  void add(const Design& design) {
    for (const auto& item : design.items) add(item);
    for (const auto& [list, session, phase] : design.segments) {
      for (const auto& label : {list, session, design.phases[phase].name}) add(label);
    }
    for (const auto& phase : design.phases) {
      for (const Order& order : phase.orders) {
        for (const Item item : order) add(item, order.size());
      }
    }
  }

  void add(const Subject& subject, const std::string& packed_tally) {
    for (const auto& text : {subject.name, subject.condition, packed_tally}) add(text);
    for (const Trial& trial : subject.trials) {
      add(event::pack(trial), bits(trial.reward) ^ std::rotl(bits(trial.rt), 21) ^ std::rotl(bits(trial.p_left), 42) ^
                                  static_cast<std::uint32_t>(trial.number));
    }
  }

  [[nodiscard]] std::string line() const { return fmt::format("Checksum: {:016x}", sum_); }

 private:
  static std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }
  void add(std::string_view text) { sum_ = Random(sum_, text.size(), text)(); }
  void add(std::uint64_t one, std::uint64_t other) { sum_ = Random(sum_, one, "", other)(); }

  std::uint64_t sum_ = 0;
};

std::string order_text(const Design& design, const PhaseDesign& phase) {
  constexpr std::size_t most_parts = 12;
  Words parts;
  for (const Order& order : phase.orders) {
    Words names;
    for (const Item item : order) names.push_back(design.items[item]);
    if (parts.size() < most_parts) parts.push_back(join(names, " > "));
  }
  for (const auto& [winner, loser] : std::set(phase.winners.begin(), phase.winners.end())) {
    if (parts.size() < most_parts) parts.push_back(design.items[winner] + " > " + design.items[loser]);
  }
  return join(parts, "; ") + (phase.winners.size() + phase.orders.size() > most_parts ? "; and more" : "");
}

Words order_notes(const Design& design, const std::string& origin) {
  Words texts;
  for (const auto& phase : design.phases) texts.push_back(order_text(design, phase));
  if (std::ranges::count(texts, texts[0]) == std::ssize(texts)) return {fmt::format("Order, {}: {}", origin, texts[0])};
  for (std::size_t phase = 0; phase < texts.size(); ++phase) {
    texts[phase] = fmt::format("Order in phase {}, {}: {}", design.phases[phase].name, origin, texts[phase]);
  }
  return texts;
}

}  // namespace

struct Import::State {
  ImportRequest request;
  Intake intake;
  std::unique_ptr<SubjectMaker> maker;
  Checksum checksum;
  std::int64_t missed = 0;
  double scored = 0;
  double correct = 0;

  void count(const Subject& subject) {
    const auto add = [&](const Score& score) {
      scored += score.trials;
      correct += score.correct;
    };
    for (const Trial& trial : subject.trials) {
      missed += trial.answered() ? 0 : 1;
      if (trial.answered() && !trial.correction) add({1, static_cast<double>(trial.correct())});
    }
    for (const auto& segment : subject.tally) {
      for (const auto& pair : segment.pairs) add(pair.score);
      for (const auto& distance : segment.distances) add(distance.score);
    }
    checksum.add(subject, encode_tally(subject.tally));
  }

  // Four standard errors below chance. Where the order alone decides what is correct, the user must confirm it.
  void question_low_accuracy() {
    const AnswerKey* key = maker->key();
    if (key == nullptr || scored == 0 || correct / scored > std::min(0.4, 0.5 - 2 / std::sqrt(scored))) return;
    const auto question = fmt::format("Accuracy is {:.3f}, far below chance. Is the order reversed", correct / scored);
    if (key->is_assumed() && !intake.has(Field::correct) && !intake.columns.is_summary()) {
      throw BadInput("{}: {}? If so, give {}; if not, {}", intake.files[0].path.string(), question,
                     key->reversed_option(), key->option());
    }
    intake.notes.push_back(question + ", or does a column mark errors rather than correct answers?");
  }
};

Import::Import(const ImportRequest& request, const Progress& progress) : state_(std::make_unique<State>()) {
  check_name(request.name);
  State& state = *state_;
  state.request = request;
  read_files(state.intake, request.files, request.recipe, progress);
  state.maker = std::make_unique<SubjectMaker>(state.intake, request.recipe, request.name, request.seed);
  state.checksum.add(state.maker->design());
  state.intake.for_each_subject([&](std::vector<LabRow>& rows) { state.count(state.maker->make(rows)); });
  if (state.scored == 0) {
    throw BadInput("{}: no row has a response to score; --map names the column that holds it",
                   request.files[0].string());
  }
  state.question_low_accuracy();
}

Import::~Import() = default;

Table Import::overview() const {
  const State& state = *state_;
  const Intake& intake = state.intake;
  const bool is_summary = intake.columns.is_summary();
  std::int64_t left_out = 0;
  for (const auto& rows : intake.left_out) left_out += rows.rows;
  Table table{
      .columns = {"data", "files", "subjects", is_summary ? "rows" : "trials", "missed", "accuracy", "left_out"},
      .rows = {{state.request.name, intake.files.size(), intake.subjects.size(), intake.rows,
                is_summary ? Value() : Value(state.missed), state.correct / state.scored, left_out}}};
  if (const AnswerKey* key = state.maker->key()) table.notes = order_notes(state.maker->design(), key->origin());
  for (const Field field : {Field::condition, Field::list, Field::phase}) {
    constexpr std::size_t most_listed = 12;
    Words names = intake.labels[field].names;
    if (field == Field::phase) names = names_of(state.maker->design().phases);
    std::erase(names, "");
    if (!intake.has(field) || names.empty()) continue;
    table.notes.push_back(counted(names.size(), name_of(field)) +
                          (names.size() > most_listed ? "" : ": " + join(names)));
  }
  table.notes.insert(table.notes.end(), intake.notes.begin(), intake.notes.end());
  table.notes.push_back(
      fmt::format("This accuracy pools all {}. Analyses and reports weight pairs equally, so theirs may differ.",
                  is_summary ? "rows" : "scored trials"));
  return table;
}

Table Import::columns() const {
  const Columns& columns = state_->intake.columns;
  Table table{.columns = {"field", "column"}};
  Words unused = columns.header;
  for (const Field field : all_fields) {
    if (!columns[field]) continue;
    table.rows.push_back({name_of(field), columns[field].name});
    for (const std::size_t place : columns[field].places) unused[place].clear();
  }
  std::erase(unused, "");
  if (!unused.empty() && !columns.is_export) table.notes = {"Not used: " + join(unused)};
  return table;
}

Words Import::rows_left_out() const {
  Words lines;
  for (const auto& [file, reason, rows, stretches] : state_->intake.left_out) {
    Words listed;
    std::int64_t unlisted = rows;
    for (const auto& [first, last] : stretches) {
      listed.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
      unlisted -= last - first + 1;
    }
    if (unlisted > 0) listed.push_back("and " + counted(unlisted, "later row"));
    lines.push_back(fmt::format("Left out ({}): {}, line{} {}", reason, file, rows > 1 ? "s" : "", join(listed)));
  }
  return lines;
}

Import::Stored Import::store(Database& database, const Progress& progress) {
  State& state = *state_;
  const ImportRequest& request = state.request;
  Stored stored{};
  database.transaction([&] {
    for (const Run& run : read_runs(database)) {
      if (!run.is_import() || run.name != request.name) continue;
      stored = {run.id, false};
      if (run.details.ends_with(state.checksum.line())) return;
      throw BadInput("{}: other data is already named '{}' (run {}); choose another name with --as",
                     database.path().string(), run.name, run.id);
    }

    Words details{request.recipe.about, request.recipe.citation, request.recipe.source};
    std::ranges::copy(overview().notes, std::back_inserter(details));
    std::erase(details, "");
    details.push_back(state.checksum.line());
    const auto subjects = std::ssize(state.intake.subjects);
    const auto run = begin_run(database, {.kind = "import",
                                          .name = request.name,
                                          .command = request.command,
                                          .seed = static_cast<std::int64_t>(request.seed),
                                          .subjects = subjects,
                                          .has_trials = !state.intake.columns.is_summary(),
                                          .details = join(details, "\n")});
    const auto design = add_design(database, state.maker->design(), "");
    const auto cohort = add_cohort(database, {.run = run, .design = design, .agent = request.name});
    SubjectWriter writer(database);
    std::int64_t position = 0;
    state.intake.for_each_subject([&](std::vector<LabRow>& rows) {
      Subject subject = state.maker->make(rows);
      if (!subject.trials.empty()) subject.tally = tally_of(subject.trials);
      writer.add(cohort, ++position, PackedSubject(std::move(subject)));
      if (progress) progress(static_cast<double>(position) / static_cast<double>(subjects));
    });
    writer.flush();
    conclude_run(database, run, [] {});
    stored = {run, true};
  });
  return stored;
}

}  // namespace relata

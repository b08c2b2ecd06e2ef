#include "dataset/import.hpp"

#include <algorithm>

#include "dataset/account.hpp"
#include "dataset/curve.hpp"
#include "dataset/rows/files.hpp"
#include "dataset/subjects/subject_maker.hpp"
#include "store/designs.hpp"
#include "store/runs.hpp"
#include "store/subject_writer.hpp"
#include "support/error.hpp"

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

// Four standard errors below chance. Where the order alone decides what is correct, the user must confirm it.
void question_low_accuracy(Intake& intake, const AnswerKey& key, const Totals& totals) {
  if (totals.accuracy() > std::min(0.4, 0.5 - 2 / std::sqrt(totals.scored))) return;
  const auto question = fmt::format("Accuracy is {:.3f}, far below chance. Is the order reversed", totals.accuracy());
  if (key.is_assumed() && !intake.has(Field::correct) && !intake.columns.is_summary()) {
    throw BadInput("{}: {}? If so, give {}; if not, {}", intake.files[0].path.string(), question, key.reversed_option(),
                   key.option());
  }
  intake.notes.push_back(question + ", or does a column mark errors rather than correct answers?");
}

}  // namespace

// The stages of an import, in their order.
struct Import::State {
  State(ImportRequest asked, const Progress& progress)
      : request(std::move(asked)),
        intake(read_files(request.files, request.recipe, progress)),
        layout(intake, request.recipe, request.name),
        maker(intake.columns.is_summary() ? summary_maker(intake, layout)
                                          : trial_maker(intake, layout, request.recipe, request.seed)) {
    totals.checksum.add(layout.design);
    if (intake.sides_lost == Answer::yes) totals.checksum.add(name_of(Field::sides_lost));
    intake.for_each_subject([&](const std::vector<LabRow>& rows) { totals.add(maker->make(rows)); });
    if (totals.scored == 0) {
      throw BadInput("{}: no row has a response to score; --map names the column that holds it",
                     request.files[0].string());
    }
    if (layout.key) question_low_accuracy(intake, *layout.key, totals);
  }

  void write_subjects(Database& database, std::int64_t cohort, const Progress& progress) {
    // The import is one transaction, so subjects gain nothing by waiting longer than this.
    constexpr std::size_t trials_per_flush = 1 << 15;
    SubjectWriter writer(database);
    std::int64_t position = 0;
    std::size_t waiting = 0;
    intake.for_each_subject([&](const std::vector<LabRow>& rows) {
      Subject subject = maker->make(rows);
      if (!subject.trials.empty()) subject.tally = tally_of(subject.trials);
      writer.add(cohort, ++position, PackedSubject(std::move(subject)));
      if ((waiting += rows.size()) >= trials_per_flush) {
        writer.flush();
        waiting = 0;
      }
      if (progress) progress(static_cast<double>(position) / static_cast<double>(intake.subjects.size()));
    });
    writer.flush();
  }

  ImportRequest request;
  Intake intake;
  Layout layout;
  std::unique_ptr<SubjectMaker> maker;
  Totals totals;
};

Import::Import(const ImportRequest& request, const Progress& progress) {
  check_name(request.name);
  state_ = std::make_unique<State>(request, progress);
}

Import::~Import() = default;

Table Import::overview() const { return overview_of(state_->intake, state_->layout, state_->totals); }
Table Import::columns() const { return table_of_columns(state_->intake.columns); }
Words Import::rows_left_out() const { return lines_left_out(state_->intake); }

Import::Stored Import::store(Database& database, const Progress& progress) {
  State& state = *state_;
  const ImportRequest& request = state.request;
  Stored stored{};
  database.transaction([&] {
    for (const Run& run : read_runs(database)) {
      if (!run.is_import() || run.name != request.name) continue;
      stored = {run.id, false};
      if (run.details.ends_with(state.totals.checksum.line())) return;
      throw BadInput("{}: other data is already named '{}' (run {}); choose another name with --as",
                     database.path().string(), run.name, run.id);
    }

    Words details{request.recipe.about, request.recipe.citation, request.recipe.source};
    std::ranges::copy(overview().notes, std::back_inserter(details));
    std::erase(details, "");
    details.push_back(state.totals.checksum.line());
    const auto run = begin_run(database, {.kind = "import",
                                          .name = request.name,
                                          .command = request.command,
                                          .seed = static_cast<std::int64_t>(request.seed),
                                          .subjects = std::ssize(state.intake.subjects),
                                          .has_trials = !state.intake.columns.is_summary(),
                                          .details = join(details, "\n")});
    const auto design = add_design(database, state.layout.design, "");
    const auto cohort = add_cohort(database, {.run = run, .design = design, .agent = request.name});
    conclude_run(database, run, [&] { state.write_subjects(database, cohort, progress); });
    stored = {run, true};
  });
  return stored;
}

}  // namespace relata

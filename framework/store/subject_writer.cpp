#include "store/subject_writer.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "store/event.hpp"
#include "store/query.hpp"
#include "store/tally_codec.hpp"

namespace relata {
namespace {

constexpr std::size_t most_waiting_bytes = 24 << 20;
constexpr auto longest_wait = std::chrono::seconds(2);

// The columns of trial_log, other than `event`, that any of some trials fill.
struct FilledColumns {
  void add(std::span<const Trial> trials) {
    const auto any_has = [&](double Trial::*column) {
      return std::ranges::any_of(trials, [&](const Trial& trial) { return !std::isnan(trial.*column); });
    };
    reward = reward || any_has(&Trial::reward);
    p_left = p_left || any_has(&Trial::p_left);
    rt = rt || any_has(&Trial::rt);
    number = number || std::ranges::any_of(trials, [](const Trial& trial) { return trial.number != unnumbered; });
  }

  [[nodiscard]] Words names() const {
    Words all{"event", reward ? "reward" : "", p_left ? "p_left" : "", rt ? "rt" : "", number ? "number" : ""};
    std::erase(all, "");
    return all;
  }

  bool reward = false;
  bool p_left = false;
  bool rt = false;
  bool number = false;
};

// Many rows per statement, across subjects, and no column bound that would be NULL in all of them.
class TrialInserter {
 public:
  TrialInserter(Database& database, FilledColumns filled)
      : database_(database), filled_(filled), full_(database, statement(waiting_.size())) {}

  // The trial must last until finish().
  void add(const Trial& trial) {
    waiting_[count_++] = &trial;
    if (count_ == waiting_.size()) run(full_);
  }

  void finish() {
    if (count_ == 0) return;
    Query rest(database_, statement(count_));
    run(rest);
  }

 private:
  // OR FAIL spares SQLite a journal for each statement. The transaction is rolled back as a whole anyway.
  [[nodiscard]] std::string statement(std::size_t rows) const {
    const Words names = filled_.names();
    return "INSERT OR FAIL INTO trial_log (" + join(names) + ") VALUES " +
           join(Words(rows, "(" + join(Words(names.size(), "?")) + ")"));
  }

  // SQLite stores NaN as NULL.
  void run(Query& query) {
    int column = 0;
    for (const Trial* trial : std::span(waiting_).first(std::exchange(count_, 0))) {
      query.bind(++column, event::pack(*trial));
      if (filled_.reward) query.bind(++column, trial->reward);
      if (filled_.p_left) query.bind(++column, trial->p_left);
      if (filled_.rt) query.bind(++column, trial->rt);
      if (filled_.number) trial->number == unnumbered ? query.bind(++column) : query.bind(++column, trial->number);
    }
    query.exec();
    query.reset();
  }

  Database& database_;
  FilledColumns filled_;
  std::array<const Trial*, 40> waiting_{};
  std::size_t count_ = 0;
  Query full_;
};

}  // namespace

PackedSubject::PackedSubject(Subject&& subject)
    : name(std::move(subject.name)),
      condition(std::move(subject.condition)),
      tally(encode_tally(subject.tally)),
      trials(std::move(subject.trials)),
      probes(std::move(subject.probes)) {}

void SubjectWriter::add(std::int64_t cohort, std::int64_t position, PackedSubject&& subject) {
  waiting_bytes_ += sizeof(Waiting) + subject.bytes();
  waiting_.push_back({cohort, position, std::move(subject)});
  if (waiting_bytes_ > most_waiting_bytes || Clock::now() - flushed_ > longest_wait) flush();
}

void SubjectWriter::flush() {
  if (waiting_.empty()) return;
  database_.transaction([&] {
    Query add_subject(database_, "INSERT INTO subjects VALUES (?, ?, ?, nullif(?, ''), ?, ?, ?)");
    Query add_probe(database_, "INSERT INTO probes VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    FilledColumns filled;
    for (const Waiting& each : waiting_) filled.add(each.subject.trials);
    TrialInserter trials(database_, filled);
    auto last = database_.sql().execAndGet("SELECT coalesce(max(id), 0) FROM trial_log").getInt64();

    for (const auto& [cohort, position, subject] : waiting_) {
      const auto first = last + 1;
      last += std::ssize(subject.trials);
      for (const Trial& trial : subject.trials) trials.add(trial);
      add_subject.bind_all({cohort, position, label_value(subject.name), subject.condition, first, last});
      add_subject.bindNoCopy(7, subject.tally.data(), static_cast<int>(subject.tally.size()));
      add_subject.exec();
      for (const Probe& probe : subject.probes) {
        add_probe.run(
            {cohort, position, probe.segment, probe.left, probe.right, probe.step, probe.margin, probe.p_left});
      }
    }
    trials.finish();
  });
  waiting_.clear();
  waiting_bytes_ = 0;
  flushed_ = Clock::now();
}

}  // namespace relata

#include "dataset/rows/spool.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <queue>
#include <span>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace relata {
namespace {

constexpr auto no_subject = std::numeric_limits<std::uint32_t>::max();

[[noreturn]] void fail_on_file() {
  throw Failure("cannot keep a temporary file in {}: {}. TMPDIR names another folder",
                std::filesystem::temp_directory_path().string(), std::strerror(errno));
}

// Reads one sorted run a piece at a time.
struct Cursor {
  std::span<const LabRow> ready;
  std::size_t next = 0;  // rows of the file
  std::size_t end = 0;
  std::vector<LabRow> piece;

  std::uint32_t subject(std::fstream& file) {
    constexpr std::size_t rows_per_piece = 512;
    if (ready.empty() && next < end) {
      piece.resize(std::min(rows_per_piece, end - next));
      file.seekg(static_cast<std::streamoff>(next * sizeof(LabRow)));
      if (!file.read(reinterpret_cast<char*>(piece.data()), std::ssize(std::as_bytes(std::span(piece)))))
        fail_on_file();
      next += piece.size();
      ready = piece;
    }
    return ready.empty() ? no_subject : ready.front().subject;
  }
};

}  // namespace

// A counting sort, which moves each row once.
void Spool::sort_waiting() {
  if (std::ranges::is_sorted(waiting_, {}, &LabRow::subject)) return;
  const auto [lowest, highest] = std::ranges::minmax_element(waiting_, {}, &LabRow::subject);
  std::vector<std::uint32_t> places(highest->subject - lowest->subject + 1);
  for (const LabRow& row : waiting_) ++places[row.subject - lowest->subject];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  spare_.resize(waiting_.size());
  for (const LabRow& row : waiting_) spare_[places[row.subject - lowest->subject]++] = row;
  waiting_.swap(spare_);
}

void Spool::spill() {
  if (!file_.is_open()) {
    // The open file outlives its name, so nothing is left behind even if the program is killed.
    const TemporaryFolder folder;
    file_.open(folder / "rows", std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  }
  sort_waiting();
  const auto bytes = std::as_bytes(std::span(waiting_));
  if (!file_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) fail_on_file();
  ++spilled_runs_;
  waiting_.clear();
}

void Spool::for_each_subject(const std::function<void(std::vector<LabRow>&)>& visit) {
  sort_waiting();
  std::vector<Cursor> cursors;
  for (std::size_t run = 0; run < spilled_runs_; ++run) {
    cursors.push_back({.next = run * rows_in_memory_, .end = (run + 1) * rows_in_memory_});
  }
  cursors.push_back({.ready = waiting_});

  using Turn = std::pair<std::uint32_t, Cursor*>;  // Earlier runs come first among those with one subject.
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (Cursor& cursor : cursors) turns.emplace(cursor.subject(file_), &cursor);
  while (turns.top().first != no_subject) {
    throw_if_interrupted();
    visited_.clear();
    for (const std::uint32_t subject = turns.top().first; turns.top().first == subject;) {
      Cursor& cursor = *turns.top().second;
      turns.pop();
      const auto end = std::ranges::find_if(cursor.ready, [&](const LabRow& row) { return row.subject != subject; });
      visited_.insert(visited_.end(), cursor.ready.begin(), end);
      cursor.ready = {end, cursor.ready.end()};
      turns.emplace(cursor.subject(file_), &cursor);
    }
    visit(visited_);
  }
}

}  // namespace relata

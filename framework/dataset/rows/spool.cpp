#include "dataset/rows/spool.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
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
    constexpr std::size_t rows_per_piece = 1024;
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

void Spool::add(const LabRow& row) {
  if (waiting_.size() == rows_in_memory_) spill();
  waiting_.push_back(row);
}

void Spool::sort_waiting() {
  if (std::ranges::is_sorted(waiting_, {}, &LabRow::subject)) return;
  std::ranges::stable_sort(waiting_, {}, &LabRow::subject);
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

  for (std::vector<LabRow> rows;; rows.clear()) {
    throw_if_interrupted();
    std::uint32_t subject = no_subject;
    for (auto& cursor : cursors) subject = std::min(subject, cursor.subject(file_));
    if (subject == no_subject) return;
    for (auto& cursor : cursors) {
      while (cursor.subject(file_) == subject) {
        const auto end = std::ranges::find_if(cursor.ready, [&](const LabRow& row) { return row.subject != subject; });
        rows.insert(rows.end(), cursor.ready.begin(), end);
        cursor.ready = {end, cursor.ready.end()};
      }
    }
    visit(rows);
  }
}

}  // namespace relata

// Everything read from a lab's files in one pass: their rows, the names in them, and how each column behaved.
#pragma once

#include <bitset>
#include <map>

#include "dataset/rows/columns.hpp"
#include "dataset/rows/labels.hpp"
#include "dataset/rows/spool.hpp"

namespace relata {

struct ColumnHealth {
  std::int64_t filled = 0;
  std::int64_t faulty = 0;
  std::string first_fault;  // with its file and line
  std::string dispute;      // where a rival column first differs
};

// The rows of one file that were left out for one reason.
struct LeftOut {
  static constexpr std::size_t most_stretches = 500;
  std::string file;
  std::string reason;
  std::int64_t rows = 0;
  std::vector<std::pair<std::int64_t, std::int64_t>> stretches;  // first and last line
};

// How often a column is empty, on correct trials and on errors.
struct Blanks {
  std::int64_t right = 0;
  std::int64_t wrong = 0;
  std::string first_place;
};

struct Intake {
  struct File {
    Path path;
    std::bitset<max_recorded_items> items;
  };
  struct Person {
    std::uint32_t label;
    std::uint32_t agent;  // in an export
    std::uint32_t condition;
    std::uint32_t rows = 0;
  };
  // Each is a place in that field's labels. A field that the files lack has one empty label.
  struct Setting {
    std::uint32_t list;
    std::uint32_t session;
    std::uint32_t phase;
  };

  std::vector<File> files;
  Columns columns;  // The first file's. The others give the same fields.
  PerField<ColumnHealth> health;
  PerField<Labels> labels;
  Labels items;
  Words agents;  // of exports; a second run of one is numbered
  std::vector<Person> subjects;
  std::vector<Setting> settings;
  Spool spool;
  std::int64_t rows = 0;
  std::vector<LeftOut> left_out;
  Words notes;
  bool files_are_alphabetical = false;   // so a shell, not the user, may have put them in order
  std::map<std::string, Blanks> blanks;  // by header, of columns that may be all that marks a missed trial
  Answer sides_lost = Answer::blank;     // yes if any row says so

  // Where a subject's condition first changes: from one of its rows to the next, or after other subjects' rows.
  std::string condition_change;
  bool condition_changes_in_place = false;

  [[nodiscard]] bool has(Field field) const { return static_cast<bool>(columns[field]); }
  [[nodiscard]] std::string place_of(const LabRow& row) const;
  [[nodiscard]] std::uint32_t list_of(const LabRow& row) const { return settings[row.setting].list; }
  [[nodiscard]] const std::string& phase_of(const LabRow& row) const {
    return labels[Field::phase].names[settings[row.setting].phase];
  }

  // Stops using a guessed column, and says why.
  void leave_out(Field field, std::string_view reason);
  // Of the latest file.
  void leave_out_row(std::int64_t line, const char* reason);

  // Each subject's rows, blank wherever their column was left out.
  void for_each_subject(const std::function<void(std::vector<LabRow>&)>& visit);

 private:
  bool any_left_out_ = false;
};

}  // namespace relata

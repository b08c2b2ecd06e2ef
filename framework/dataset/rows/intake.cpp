#include "dataset/rows/intake.hpp"

#include <algorithm>

#include "dataset/rows/row_reader.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

using enum Field;
namespace fs = std::filesystem;

std::uint64_t size_of(const Path& file) { return fs::is_regular_file(file) ? fs::file_size(file) : 0; }

std::size_t content_hash(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::size_t hash = 0;
  for (std::string piece(1 << 16, '\0'); stream.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
    hash = hash * 31 + std::hash<std::string_view>()({piece.data(), static_cast<std::size_t>(stream.gcount())});
  }
  return hash;
}

// A shell lists day10 before day2, which would scramble the course of learning.
void undo_alphabetical_order(std::vector<Path>& files, Words& notes) {
  const auto spelling = [](const Path& file) { return file.string(); };
  const auto as_collated = [](const Path& file) { return header_key(file.string()); };
  const bool is_alphabetical =
      std::ranges::is_sorted(files, {}, spelling) || std::ranges::is_sorted(files, {}, as_collated);
  if (!is_alphabetical || std::ranges::is_sorted(files, naturally_before, spelling)) return;
  std::ranges::sort(files, naturally_before, spelling);
  notes.emplace_back("The files were read in the order of the numbers in their names, so 2 comes before 10.");
}

void require_same_fields(const Intake& intake, const Columns& columns, const TableReader& reader) {
  for (const Field field : all_fields) {
    if (intake.has(field) == static_cast<bool>(columns[field])) continue;
    reader.fail(fmt::format("this file has {0} column for '{1}', unlike {2}; make them alike, or give --map {1}=none",
                            columns[field] ? "a" : "no", name_of(field), intake.files[0].path.string()));
  }
}

bool can_do_without(const Intake& intake, Field field) {
  const auto has = [&](Field other) { return other != field && intake.has(other); };
  if (gives_response(field)) return has(chosen) || has(correct) || has(chose_left);
  if (field == pair) return has(left) || (has(better) && has(worse));
  if (field == better || field == worse) return has(left) || (has(pair) && !(intake.has(better) && intake.has(worse)));
  return !gives_items(field) && field != subject;
}

void judge_column(Intake& intake, Field field) {
  const auto& [filled, faulty, first_fault, dispute] = intake.health[field];
  const bool is_doubtful = intake.columns[field].guessed && !intake.columns.is_export && can_do_without(intake, field);
  const bool is_optional = !gives_items(field) && !gives_response(field);
  if (!dispute.empty()) {
    if (!is_doubtful || !is_optional) throw BadInput("{}", dispute);
    return intake.leave_out(field, dispute);
  }
  if (is_doubtful && 2 * faulty > filled) return intake.leave_out(field, first_fault);
  // Blanks in these may mean that there was no feedback, which Payoff judges.
  const bool blanks_may_speak = filled > 0 && (field == feedback || field == reward || field == reward_offered);
  if (is_doubtful && is_optional && field != missed && !blanks_may_speak && 2 * filled < intake.rows)
    return intake.leave_out(field, "it is mostly empty");
  if (faulty > 0 && (field != subject || faulty < filled)) throw BadInput("{}", first_fault);
}

void judge_condition(Intake& intake) {
  if (!intake.has(condition) || intake.condition_change.empty()) return;
  if (intake.columns[condition].guessed && intake.condition_changes_in_place) {
    return intake.leave_out(condition, intake.condition_change + ", and a subject has one condition");
  }
  throw BadInput(
      "{0}. If these are different subjects, give --map subject={1}+{2},condition={1}; if it is one subject, give "
      "--map phase={1} or --map condition=none",
      intake.condition_change, intake.columns[condition].name,
      intake.has(subject) ? intake.columns[subject].name : "COLUMN");
}

void judge_columns(Intake& intake) {
  if (intake.rows == 0) {
    const auto& left_out = intake.left_out;
    throw BadInput("{}: there are no rows to import{}", intake.files[0].path.string(),
                   left_out.empty() ? "" : "; all were left out: " + left_out[0].reason);
  }
  for (const Field field : all_fields) {
    if (intake.has(field)) judge_column(intake, field);
  }
  judge_condition(intake);
  for (const Field field : all_fields) {
    const auto& respelling = (field == left ? intake.items : intake.labels[field]).respelling;
    if (respelling.empty() || (field != left && !intake.has(field))) continue;
    intake.notes.push_back(
        fmt::format("Spellings such as {} were taken as one {}.", respelling, field == left ? "item" : name_of(field)));
  }
}

}  // namespace

std::string Intake::place_of(const LabRow& row) const {
  return fmt::format("{}:{}", files[row.file].path.string(), row.line);
}

void Intake::leave_out(Field field, std::string_view reason) {
  notes.push_back(fmt::format("The column '{}' was not used as {}: {}.", columns[field].name, name_of(field), reason));
  columns[field] = {};
  any_left_out_ = true;
}

void Intake::for_each_subject(const std::function<void(std::vector<LabRow>&)>& visit) {
  spool.for_each_subject([&](std::vector<LabRow>& rows_read) {
    const auto blank_unless = [&](bool used, auto member) {
      if (used || !any_left_out_) return;
      for (LabRow& row : rows_read) row.*member = LabRow().*member;
    };
    blank_unless(has(block), &LabRow::block);
    blank_unless(has(trial) || has(n), &LabRow::trial);
    blank_unless(has(better) || has(worse), &LabRow::first_is_better);
    blank_unless(has(pair), &LabRow::first_is_greater);
    blank_unless(has(chosen), &LabRow::first_is_chosen);
    blank_unless(has(chose_left), &LabRow::chose_left);
    blank_unless(has(correct), &LabRow::correct);
    blank_unless(has(missed), &LabRow::missed);
    blank_unless(has(correction), &LabRow::correction);
    blank_unless(has(rt), &LabRow::rt);
    visit(rows_read);
  });
}

void read_files(Intake& intake, std::vector<Path> files, const Recipe& recipe, const Progress& progress) {
  if (files.empty()) throw BadInput("there are no files to import");
  undo_alphabetical_order(files, intake.notes);
  std::map<std::uint64_t, int> files_of_size;
  std::map<std::string, int> files_of_stem;
  double all_bytes = 1;
  for (const auto& file : files) {
    ++files_of_size[size_of(file)];
    ++files_of_stem[file.stem()];
    all_bytes += static_cast<double>(size_of(file));
  }

  const TableOptions options = table_options(recipe);
  RowReader rows(intake, recipe);
  std::map<std::size_t, Path> contents;
  std::map<Path, Path> paths;
  std::uint64_t bytes_done = 0;
  for (const auto& file : files) {
    TableReader reader(file, options);
    reader.next();
    Columns columns = choose_columns(reader, file, recipe);

    // Where a file's name tells whose it is, two subjects' files may be alike.
    const auto is_by_name = [&](Field field) { return recipe.map[field].starts_with('@'); };
    const bool copies_repeat = columns[subject] && std::ranges::none_of(all_fields, is_by_name);
    const bool may_be_copy = copies_repeat && size_of(file) > 0 && files_of_size[size_of(file)] > 1;
    const Path& original = may_be_copy ? contents.try_emplace(content_hash(file), file).first->second
                                       : paths.try_emplace(fs::weakly_canonical(file), file).first->second;
    if (contents.size() + paths.size() == intake.files.size()) {
      intake.notes.push_back(fmt::format("{} repeats {}, and was left out.", file.string(), original.string()));
      continue;
    }

    if (!columns[subject] && files.size() > 1 && recipe.map[subject].empty()) {
      columns[subject] = {.name = "the file's name",
                          .constant = files_of_stem[file.stem()] > 1 ? file.string() : file.stem().string()};
    }
    if (intake.files.empty()) intake.columns = columns;
    require_same_fields(intake, columns, reader);
    intake.files.push_back({file});
    rows.read(reader, columns, [&] {
      if (progress) progress(std::min(1.0, static_cast<double>(bytes_done + reader.bytes_read()) / all_bytes));
    });
    bytes_done += size_of(file);
  }
  judge_columns(intake);
}

}  // namespace relata

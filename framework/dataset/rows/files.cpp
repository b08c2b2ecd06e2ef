#include "dataset/rows/files.hpp"

#include <algorithm>
#include <map>

#include "dataset/rows/column_health.hpp"
#include "dataset/rows/row_reader.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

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
void undo_alphabetical_order(std::vector<Path>& files, Intake& intake) {
  const auto spelling = [](const Path& file) { return file.string(); };
  const auto as_collated = [](const Path& file) { return header_key(file.string()); };
  intake.files_are_alphabetical =
      std::ranges::is_sorted(files, {}, spelling) || std::ranges::is_sorted(files, {}, as_collated);
  if (!intake.files_are_alphabetical || std::ranges::is_sorted(files, naturally_before, spelling)) return;
  std::ranges::sort(files, naturally_before, spelling);
  intake.notes.emplace_back("The files were read in the order of the numbers in their names, so 2 comes before 10.");
}

void require_same_fields(const Intake& intake, const Columns& columns, const TableReader& reader) {
  for (const Field field : all_fields) {
    if (intake.has(field) == static_cast<bool>(columns[field]) || field == Field::sides_lost) continue;
    reader.fail(fmt::format("this file has {0} column for '{1}', unlike {2}; make them alike, or give --map {1}=none",
                            columns[field] ? "a" : "no", name_of(field), intake.files[0].path.string()));
  }
}

// Files that were given twice, or that hold the same bytes.
class Copies {
 public:
  explicit Copies(const std::vector<Path>& files) {
    for (const auto& file : files) ++files_of_size_[size_of(file)];
  }

  // Null for a file not met before.
  const Path* original_of(const Path& file, bool by_content) {
    if (by_content && size_of(file) > 0 && files_of_size_[size_of(file)] > 1) {
      return earlier(by_content_.try_emplace(content_hash(file), file));
    }
    return earlier(by_path_.try_emplace(fs::weakly_canonical(file), file));
  }

 private:
  static const Path* earlier(const auto& insertion) { return insertion.second ? nullptr : &insertion.first->second; }

  std::map<std::uint64_t, int> files_of_size_;
  std::map<std::size_t, Path> by_content_;
  std::map<Path, Path> by_path_;
};

// Where a file's name tells whose it is, two subjects' files may be alike.
bool cells_tell_all(const Columns& columns, const Recipe& recipe) {
  const auto is_by_name = [&](Field field) { return recipe.map[field].starts_with('@'); };
  const bool names_subject = !columns[Field::subject].places.empty() || !recipe.set[Field::subject].empty();
  return names_subject && std::ranges::none_of(all_fields, is_by_name);
}

}  // namespace

Intake read_files(std::vector<Path> files, const Recipe& recipe, const Progress& progress) {
  if (files.empty()) throw BadInput("there are no files to import");
  Intake intake;
  undo_alphabetical_order(files, intake);
  std::map<std::string, int> files_of_stem;
  double all_bytes = 1;
  for (const auto& file : files) {
    ++files_of_stem[file.stem()];
    all_bytes += static_cast<double>(size_of(file));
  }

  const TableOptions options = table_options(recipe);
  Copies copies(files);
  Roster roster(intake);
  std::uint64_t bytes_done = 0;
  for (const auto& file : files) {
    TableReader reader(file, options);
    reader.next();
    const Path own_name = files_of_stem[file.stem()] > 1 ? file : file.stem();
    const Columns columns = choose_columns(reader, recipe, files.size() > 1 ? own_name : "");
    if (const Path* original = copies.original_of(file, cells_tell_all(columns, recipe))) {
      intake.notes.push_back(fmt::format("{} repeats {}, and was left out.", file.string(), original->string()));
      continue;
    }
    if (intake.files.empty()) intake.columns = columns;
    require_same_fields(intake, columns, reader);
    intake.files.push_back({file});
    read_rows(reader, columns, recipe, intake, roster, [&] {
      if (progress) progress(std::min(1.0, static_cast<double>(bytes_done + reader.bytes_read()) / all_bytes));
    });
    bytes_done += size_of(file);
  }
  if (intake.rows == 0) {
    throw BadInput("{}: there are no rows to import{}", files[0].string(),
                   intake.left_out.empty() ? "" : "; all were left out: " + intake.left_out[0].reason);
  }
  judge_columns(intake, recipe);
  intake.spool.expect_longest(std::ranges::max(intake.subjects, {}, &Intake::Person::rows).rows);
  return intake;
}

}  // namespace relata

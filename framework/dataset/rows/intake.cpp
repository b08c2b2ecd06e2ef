#include "dataset/rows/intake.hpp"

#include <fmt/format.h>

namespace relata {

using enum Field;

std::string Intake::place_of(const LabRow& row) const {
  return fmt::format("{}:{}", files[row.file].path.string(), row.line);
}

void Intake::leave_out(Field field, std::string_view reason) {
  notes.push_back(fmt::format("The column '{}' was not used as {}: {}.", columns[field].name, name_of(field), reason));
  columns[field] = {};
  any_left_out_ = true;
  labels[field] = {};
  const std::uint32_t blank = labels[field].id("", true);
  for (Person& person : subjects) person.condition = field == condition ? blank : person.condition;
  for (Setting& setting : settings) {
    if (field == list) setting.list = blank;
    if (field == session) setting.session = blank;
    if (field == phase) setting.phase = blank;
  }
}

void Intake::leave_out_row(std::int64_t line, const char* reason) {
  const std::string& file = files.back().path.native();
  auto entry = left_out.rbegin();
  while (entry != left_out.rend() && entry->file == file && entry->reason != reason) ++entry;
  LeftOut& group =
      entry != left_out.rend() && entry->file == file ? *entry : left_out.emplace_back(LeftOut{file, reason});
  ++group.rows;
  if (!group.stretches.empty() && group.stretches.back().second + 1 == line) {
    group.stretches.back().second = line;
  } else if (group.stretches.size() < LeftOut::most_stretches) {
    group.stretches.emplace_back(line, line);
  }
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
    blank_unless(has(response_key), &LabRow::has_key);
    blank_unless(has(correction), &LabRow::correction);
    blank_unless(has(rt), &LabRow::rt);
    visit(rows_read);
  });
}

}  // namespace relata

#include "dataset/account.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace relata {
namespace {

Words names_in(const Design& design, const Order& order) {
  Words names;
  for (const Item item : order) names.push_back(design.items[item]);
  return names;
}

std::string order_text(const Design& design, const PhaseDesign& phase) {
  constexpr std::size_t most_parts = 12;
  Words parts;
  for (const Order& order : phase.orders) {
    if (parts.size() < most_parts) parts.push_back(join(names_in(design, order), " > "));
  }
  for (const auto& [winner, loser] : std::set(phase.winners.begin(), phase.winners.end())) {
    if (parts.size() < most_parts) parts.push_back(design.items[winner] + " > " + design.items[loser]);
  }
  return join(parts, "; ") + (phase.winners.size() + phase.orders.size() > most_parts ? "; and more" : "") +
         (phase.orders.empty() ? " (no one order, so there are no distances, nor effects that need them)" : "");
}

std::string note_on_lists(const Design& design) {
  Words lists;
  for (const ItemList& list : design.lists) {
    Words names = names_in(design, list.items);
    std::ranges::sort(names, naturally_before);
    lists.push_back(join(names));
  }
  std::ranges::sort(lists, naturally_before);
  return fmt::format("Lists that are learned apart and then meet, for 'within' and 'between': {}", join(lists, "; "));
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

Table overview_of(const Intake& intake, const Layout& layout, const Totals& totals) {
  const bool is_summary = intake.columns.is_summary();
  const char* unit = !is_summary ? "trials" : intake.columns.pairs.empty() ? "rows" : "cells";
  std::int64_t left_out = 0;
  for (const auto& rows : intake.left_out) left_out += rows.rows;
  Table table{.columns = {"data", "files", "subjects", unit, "missed", "accuracy", "left_out"},
              .rows = {{layout.design.name, intake.files.size(), intake.subjects.size(), intake.rows,
                        is_summary ? Value() : Value(totals.missed), totals.accuracy(), left_out}}};
  if (layout.key) table.notes = order_notes(layout.design, layout.key->origin());
  if (!layout.design.lists.empty()) table.notes.push_back(note_on_lists(layout.design));
  for (const Field field : {Field::condition, Field::list, Field::phase}) {
    constexpr std::size_t most_listed = 12;
    Words names = intake.labels[field].names;
    if (field == Field::phase) names = names_of(layout.design.phases);
    std::erase(names, "");
    if (names.empty()) continue;
    table.notes.push_back(counted(names.size(), name_of(field)) +
                          (names.size() > most_listed ? "" : ": " + join(names)));
  }
  table.notes.insert(table.notes.end(), intake.notes.begin(), intake.notes.end());
  if (intake.agents.size() > 1) {
    table.notes.emplace_back(
        "The file holds several agents. Each is a condition, and its subjects' names start with it.");
  }
  table.notes.push_back(
      fmt::format("This accuracy pools all {}. Analyses and reports weight pairs equally, so theirs may differ.",
                  is_summary ? unit : "scored trials"));
  return table;
}

Table table_of_columns(const Columns& columns) {
  Table table{.columns = {"field", "column"}};
  for (const Field field : all_fields) {
    if (columns[field]) table.rows.push_back({name_of(field), columns[field].name});
  }
  Words unused;
  for (const std::size_t place : columns.unused()) unused.push_back(columns.header[place]);
  if (!unused.empty() && !columns.is_export) table.notes = {"Not used: " + join(unused)};
  return table;
}

Words lines_left_out(const Intake& intake) {
  Words lines;
  for (const auto& [file, reason, rows, stretches] : intake.left_out) {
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

}  // namespace relata

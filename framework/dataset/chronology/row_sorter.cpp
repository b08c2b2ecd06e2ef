#include "dataset/chronology/row_sorter.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "dataset/items/orders.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

using Rows = std::vector<LabRow>;

// Fewer oddities than this are no evidence that a file was sorted.
constexpr std::size_t enough_oddities = 5;

std::uint64_t part_of(const LabRow& row) { return std::uint64_t{row.file} << 32 | row.setting; }

// The parts in the order met, and each row's place among them.
std::pair<std::vector<Rows>, std::vector<std::size_t>> split_into_parts(const Rows& rows) {
  std::vector<Rows> parts;
  std::vector<std::size_t> part_of_row;
  IntegerMap places;
  for (const LabRow& row : rows) {
    const std::size_t place = part_of_row.emplace_back(places.find_or_add(part_of(row), parts.size()));
    (place < parts.size() ? parts[place] : parts.emplace_back()).push_back(row);
  }
  return {std::move(parts), std::move(part_of_row)};
}

// A "trial ID" that recurs may name the stimuli rather than count the trials.
bool may_name_stimuli(const Column& trials) {
  const auto match = match_header(trials.name);
  return trials.guessed && match && match->strength == HeaderMatch::loose;
}

// Of labels such as 7 or day7 that differ only in the number. Longer numbers may be dates, which sort in no sure way.
std::vector<std::int32_t> numbers_of(const Words& labels) {
  constexpr std::size_t most_digits = 3;
  std::vector<std::int32_t> numbers;
  std::set<std::string> stems;
  for (const auto& label : labels) {
    const auto start = std::min(label.find_first_of("0123456789"), label.size());
    const auto digits = label.substr(start);
    const bool is_number =
        !digits.empty() && digits.size() <= most_digits && digits.find_first_not_of("0123456789") == std::string::npos;
    numbers.push_back(is_number ? std::stoi(digits) : unnumbered);
    if (is_number) stems.insert(label_key(label.substr(0, start)));
  }
  if (stems.size() > 1) std::ranges::fill(numbers, unnumbered);
  return numbers;
}

bool is_grouped_by(const Rows& rows, Item LabRow::*item) {
  std::bitset<max_recorded_items> seen;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (seen[rows[at].*item] && rows[at].*item != rows[at - 1].*item) return false;
    seen.set(rows[at].*item);
  }
  return true;
}

// Numbers that restart fall back to the lowest, and negative ones may count down. In sorted rows they fall anywhere.
bool numbers_jump_about(const Rows& rows) {
  std::int32_t lowest = std::numeric_limits<std::int32_t>::max();
  for (const LabRow& row : rows) lowest = row.trial == unnumbered ? lowest : std::min(lowest, row.trial);
  std::size_t falls = 0;
  std::size_t strays = 0;
  for (std::size_t at = 1; at < rows.size(); ++at) {
    const std::int32_t number = rows[at].trial;
    if (number == unnumbered || number >= rows[at - 1].trial) continue;
    ++falls;
    const bool counts_down = number < 0 && number + 1 == rows[at - 1].trial;
    strays += number == lowest || number == 1 || counts_down ? 0 : 1;
  }
  return strays >= enough_oddities && (4 * strays > 3 * falls || 4 * strays > rows.size() ||
                                       is_grouped_by(rows, &LabRow::first) || is_grouped_by(rows, &LabRow::second));
}

// Sorting by a trial number that restarts deals the parts into each other.
bool parts_are_dealt(const Rows& rows) {
  std::size_t ties = 0;
  for (std::size_t at = 1; at < rows.size(); ++at) {
    const bool is_tie = rows[at].trial != unnumbered && rows[at].trial == rows[at - 1].trial;
    ties += is_tie && part_of(rows[at]) != part_of(rows[at - 1]) ? 1 : 0;
  }
  return ties >= enough_oddities;
}

// Sorting by stimulus leaves each pair's own trials in order, so the pairs may agree on one order of the parts.
std::optional<Order> order_kept_by_pairs(const Rows& rows, const std::vector<std::size_t>& part_of_row,
                                         std::size_t parts) {
  if (parts > max_recorded_items) return std::nullopt;
  std::map<std::pair<Item, Item>, Item> last_part;
  Pairs steps;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const auto part = static_cast<Item>(part_of_row[at]);
    Item& last = last_part.try_emplace({rows[at].first, rows[at].second}, part).first->second;
    if (last != part) steps.emplace_back(last, part);
    last = part;
  }
  const auto orders = orders_fixed_by(steps, parts);
  if (!orders || orders->empty() || orders->front().size() != parts) return std::nullopt;
  return orders->front();
}

// Calls `visit` with each run of neighbours that have one key.
template <class Key, class Visit>
void for_each_run(std::span<Rows> parts, Key key, Visit visit) {
  for (auto start = parts.begin(); start != parts.end();) {
    const auto end = std::find_if(start, parts.end(), [&](const Rows& part) { return key(part) != key(*start); });
    visit(std::span(start, end));
    start = end;
  }
}

}  // namespace

bool is_in_file_order(std::span<const LabRow> rows) {
  return std::ranges::is_sorted(rows, {}, [](const LabRow& row) { return std::pair(row.file, row.line); });
}

RowSorter::RowSorter(const Intake& intake, const Recipe& recipe)
    : intake_(intake),
      has_phase_order_(!recipe.phases.empty()),
      trials_may_name_stimuli_(may_name_stimuli(intake.columns[Field::trial])) {
  if (has_phase_order_ && (!intake.has(Field::phase) || recipe.keeps_row_order)) {
    throw BadInput("an order of phases needs a column for 'phase', and cannot go with rows=file");
  }
  Words phases;
  for (const auto& name : recipe.phases) phases.push_back(label_key(name));
  const auto numbers = numbers_of(intake.labels[Field::session].names);
  for (const auto& [list, session, phase] : intake.settings) {
    const std::string& name = intake.labels[Field::phase].names[phase];
    const auto place = index_of(phases, label_key(name));
    if (has_phase_order_ && !place) {
      throw BadInput("{}: the order of phases ({}) lacks '{}'", intake.files[0].path.string(), join(recipe.phases),
                     name);
    }
    settings_.push_back({list, session, numbers[session], place.value_or(phase)});
  }
}

// The order is clear if rows share their numbers only with their neighbours, as an error does with its corrections.
bool RowSorter::sort_if_clear(Rows& rows, bool by_session, bool by_block) const {
  const bool by_trial = intake_.has(Field::trial);
  const auto key = [&](std::size_t place) {
    const LabRow& row = rows[place];
    return std::tuple(by_session ? settings_[row.setting].session_number : 0, by_block ? row.block : 0,
                      by_trial ? row.trial : 0);
  };
  bool rises = true;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    if (const auto [session, block, trial] = key(place); session < 0 || block < 0 || trial < 0) return false;
    if (place == 0 || key(place - 1) < key(place)) continue;
    // A restart nearly always returns to the first numbers, which spares the sort.
    if (key(place) == key(0) && key(place - 1) != key(0)) return false;
    rises = false;
  }
  if (rises) return true;
  std::vector<std::size_t> places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  const bool is_sorted = std::ranges::is_sorted(places, {}, key);
  if (!is_sorted) std::ranges::stable_sort(places, {}, key);
  const auto clash = [&](std::size_t one, std::size_t next) {
    return key(one) == key(next) &&
           (one + 1 != next || part_of(rows[one]) != part_of(rows[next]) || rows[one].block != rows[next].block);
  };
  if (std::ranges::adjacent_find(places, clash) != places.end()) return false;
  if (is_sorted) return true;
  Rows sorted;
  sorted.reserve(rows.size());
  for (const std::size_t place : places) sorted.push_back(rows[place]);
  rows = std::move(sorted);
  return true;
}

// The fewest numbers that do, since a block number may restart where the trial number runs on.
bool RowSorter::sort_by_numbers(Rows& rows) const {
  return sort_if_clear(rows, false, false) || sort_if_clear(rows, true, false) || sort_if_clear(rows, false, true) ||
         sort_if_clear(rows, true, true);
}

void RowSorter::sort_sessions(Parts& parts) const {
  const auto number = [&](const Rows& part) { return setting_of(part).session_number; };
  const auto stage = [&](const Rows& part) { return std::pair(setting_of(part).list, setting_of(part).phase); };
  for_each_run(parts, stage, [&](std::span<Rows> run) {
    std::set<std::int32_t> numbers{unnumbered};
    const auto is_new = [&](const Rows& part) { return numbers.insert(number(part)).second; };
    if (std::ranges::all_of(run, is_new)) std::ranges::sort(run, {}, number);
  });
}

// Within each list; and within each session, where every session stays together and holds several phases.
void RowSorter::sort_phases(Parts& parts) const {
  const auto by_phase = [&](std::span<Rows> run) {
    std::ranges::stable_sort(run, {}, [&](const Rows& part) { return setting_of(part).phase; });
  };
  const auto list = [&](const Rows& part) { return setting_of(part).list; };
  const auto session = [&](const Rows& part) { return setting_of(part).session; };
  for_each_run(parts, list, [&](std::span<Rows> of_list) {
    std::set<std::uint32_t> sessions;
    std::size_t runs = 0;
    for_each_run(of_list, session, [&](std::span<Rows> run) {
      sessions.insert(session(run.front()));
      ++runs;
    });
    if (runs > sessions.size() || runs == of_list.size()) return by_phase(of_list);
    for_each_run(of_list, session, by_phase);
  });
}

void RowSorter::refuse(const Rows& rows, std::string_view lack, std::string_view remedy) const {
  throw BadInput(
      "{}: this subject's rows are not in the order of their trial numbers, as if the file was sorted by another "
      "column, and {}. Import the unsorted file, or {}. If the rows are in their true order, give --order rows=file",
      intake_.place_of(rows.front()), lack, remedy);
}

// Parts whose rows are mixed up come as they do for every pair, or else as the recipe's phases say.
void RowSorter::untangle(Parts& parts, const Rows& rows, const std::vector<std::size_t>& part_of_row) const {
  const auto shares_first_sitting = [&](const Rows& part) {
    return setting_of(part).list == setting_of(parts[0]).list &&
           setting_of(part).session == setting_of(parts[0]).session;
  };
  if (const auto order = order_kept_by_pairs(rows, part_of_row, parts.size())) {
    Parts ordered;
    for (const Item part : *order) ordered.push_back(std::move(parts[part]));
    parts = std::move(ordered);
  } else if (!std::ranges::all_of(parts, shares_first_sitting)) {
    refuse(rows, "the numbers restart, so they do not give the order of its lists, sessions and phases",
           "number the trials throughout");
  } else if (!has_phase_order_) {
    refuse(rows, "the numbers restart, so they do not give the order of its phases",
           "give it as --order phases=FIRST,SECOND");
  }
}

bool RowSorter::sort(Rows& rows) const {
  if (!has_phase_order_ && trials_may_name_stimuli_) return sort_if_clear(rows, false, false);
  if (!has_phase_order_ && sort_by_numbers(rows)) return true;

  auto [parts, part_of_row] = split_into_parts(rows);
  bool is_clear = true;
  for (Rows& part : parts) is_clear &= trials_may_name_stimuli_ || sort_by_numbers(part);
  if (!is_clear && numbers_jump_about(rows)) {
    refuse(rows, "the numbers repeat or are negative, so they do not give the order",
           "name what they restart with, by --map block=COLUMN or session=COLUMN");
  }
  if (!std::ranges::is_sorted(part_of_row)) {
    // Phases may well alternate.
    const bool is_scrambled = parts_are_dealt(rows) || !std::ranges::all_of(parts, is_in_file_order);
    if (!is_scrambled && !has_phase_order_) return false;
    untangle(parts, rows, part_of_row);
  }
  if (has_phase_order_) sort_phases(parts);
  sort_sessions(parts);
  rows.clear();
  for (const Rows& part : parts) rows.insert(rows.end(), part.begin(), part.end());
  return has_phase_order_;
}

}  // namespace relata

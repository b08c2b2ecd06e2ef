#include "dataset/subjects/layout.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "dataset/chronology/chronology.hpp"
#include "dataset/items/own_orders.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

// Each phase keeps an order of its own.
void check_size(const Intake& intake, std::size_t phases, std::size_t items) {
  constexpr std::size_t most_ranks = 1'000'000;
  if (phases * items <= most_ranks) return;
  throw BadInput("{}: {} of {} pass the limit of {}; --map list=COLUMN or session=COLUMN may suit '{}' better",
                 intake.files[0].path.string(), counted(phases, "phase"), counted(items, "item"),
                 counted(most_ranks, "rank"), intake.columns[Field::phase].name);
}

// Settings that differed only in a column that was left out share a segment.
std::vector<std::uint16_t> add_segments(Design& design, const Intake& intake,
                                        const std::vector<std::uint32_t>& settings) {
  std::map<std::array<std::uint32_t, 3>, std::uint16_t> segments;
  std::map<std::uint32_t, int> phases;
  std::vector<std::uint16_t> segment_of_setting(settings.size());
  for (const auto setting : settings) {
    const auto [list, session, phase] = intake.settings[setting];
    const auto [its_phase, is_new_phase] = phases.try_emplace(phase, phases.size());
    if (is_new_phase) design.phases.push_back({.name = intake.labels[Field::phase].names[phase]});
    const auto [segment, is_new] = segments.try_emplace({list, session, phase}, segments.size());
    if (is_new) {
      design.segments.push_back(
          {intake.labels[Field::list].names[list], intake.labels[Field::session].names[session], its_phase->second});
    }
    segment_of_setting[setting] = segment->second;
  }
  return segment_of_setting;
}

void add_list_for_distances(Design& design, Intake& intake, const Recipe& recipe) {
  LabRow longest;
  intake.for_each_subject([&](const std::vector<LabRow>& rows) {
    longest = std::ranges::max(longest, std::ranges::max(rows, {}, &LabRow::first), {}, &LabRow::first);
  });
  design.items = recipe.orders.empty() ? lettered_items(longest.first + 1) : recipe.orders[0];
  if (recipe.orders.empty()) {
    intake.notes.push_back(fmt::format("Assumed from the longest distance: the list has {}. --order can name more.",
                                       counted(design.items.size(), "item")));
  }
  if (longest.first >= design.items.size()) {
    throw BadInput("{}: --order has too few items for a distance of {}", intake.place_of(longest), longest.first);
  }
  check_size(intake, design.phases.size(), design.items.size());
  Order order(design.items.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto& phase : design.phases) phase.orders = {order};
}

}  // namespace

Layout::Layout(Intake& intake, const Recipe& recipe, const std::string& name)
    : design{.name = name}, segment_of_setting(add_segments(design, intake, put_in_order_of_time(intake, recipe))) {
  if (intake.has(Field::distance)) {
    add_list_for_distances(design, intake, recipe);
    return;
  }
  if (recipe.order_source == OrderSource::subject) rank_within_subjects(intake);
  check_size(intake, design.phases.size(), intake.items.names.size());
  key.emplace(intake, recipe, design, segment_of_setting);
}

}  // namespace relata

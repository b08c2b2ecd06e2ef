#include "paradigm/description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace relata {
namespace {

std::string abridged(Words words, std::string_view separator) {
  constexpr std::size_t most = 30;
  const std::size_t count = words.size();
  if (count <= most) return join(words, separator);
  words.resize(most - 6);
  return fmt::format("{} and {} more", join(words, separator), count - words.size());
}

std::string treatment_of(const PairRule& pair) {
  std::string text = pair.feedback == Feedback::none     ? "no feedback"
                     : pair.feedback == Feedback::either ? "either choice rewarded"
                     : pair.reliability < 1 ? fmt::format("feedback, true with probability {}", pair.reliability)
                                            : "feedback";
  return pair.weight == 1 ? text : fmt::format("{}, {} times as often", text, pair.weight);
}

std::string pairs_of(const Phase& phase, const Design& design) {
  std::map<std::string, Words> by_treatment;
  for (const auto& pair : phase.pairs)
    by_treatment[treatment_of(pair)].push_back(design.pair_name(pair.better, pair.worse));
  Words groups;
  for (const auto& [treatment, names] : by_treatment)
    groups.push_back(fmt::format("{} ({})", abridged(names, " "), treatment));
  return join(groups, "; ");
}

Words rules_of(const Phase& phase, const PhaseDesign& ranked, const Design& design) {
  Words rules;
  if (phase.batch)
    rules.push_back(phase.batch->steps ? "a batch of " + counted(*phase.batch->steps, "step")
                                       : "a batch, until it converges");
  if (const auto& criterion = phase.criterion) {
    rules.push_back(fmt::format(
        "ends early at an accuracy of {}{} over {}", criterion->accuracy, criterion->each_pair ? " on each pair" : "",
        criterion->trials > 0 ? counted(criterion->trials, "trial") : counted(criterion->blocks, "block")));
  }
  if (phase.corrections > 0)
    rules.push_back(fmt::format("up to {} after an error", counted(phase.corrections, "correction trial")));
  if (std::ranges::any_of(phase.rewards, [](double size) { return size != 1; })) {
    Words sizes;
    for (std::size_t item = 0; item < phase.rewards.size(); ++item)
      sizes.push_back(fmt::format("{}={}", design.items[item], phase.rewards[item]));
    rules.push_back("rewards " + abridged(sizes, " "));
  }
  if (!ranked.orders.empty() && !ranked.winners.empty()) {
    Words names;
    for (const auto& [better, worse] : ranked.winners) names.push_back(design.pair_name(better, worse));
    rules.push_back("outside the order: " + abridged(names, " "));
  }
  if (phase.probe) rules.emplace_back("probed at its end");
  return rules;
}

std::string orders_of(const PhaseDesign& phase, const Design& design) {
  Words orders;
  for (const auto& order : phase.orders) {
    Words names;
    for (const Item item : order) names.push_back(design.items[item]);
    orders.push_back(abridged(names, " > "));
  }
  if (orders.empty()) return "none, so pairs have no distance";
  return join(orders, "; ");
}

}  // namespace

Table phase_table(const Paradigm& paradigm) {
  const Design& design = paradigm.design;
  Table table{.title = design.name, .columns = {"phase", "blocks", "trials", "pairs", "rules"}};
  bool may_vary = false;
  for (std::size_t index = 0; index < paradigm.phases.size(); ++index) {
    const Phase& phase = paradigm.phases[index];
    table.rows.push_back({phase.name, phase.blocks, phase.blocks * phase.block_length(), pairs_of(phase, design),
                          join(rules_of(phase, design.phases[index], design), "; ")});
    if (index == 0 || design.phases[index].orders != design.phases[index - 1].orders) {
      table.notes.push_back(fmt::format("Order from '{}' on: {}", phase.name, orders_of(design.phases[index], design)));
    }
    may_vary = may_vary || phase.criterion;
  }
  if (paradigm.sessions > 1) {
    table.notes.push_back(fmt::format("The phases repeat for {}, with {} items.", counted(paradigm.sessions, "session"),
                                      paradigm.new_items ? "new" : "the same"));
  }
  table.notes.push_back(
      fmt::format("Each pair names its better item first. A subject has {}{}, apart from any correction trials.",
                  may_vary ? "at most " : "", counted(paradigm.planned_trials(), "trial")));
  return table;
}

}  // namespace relata

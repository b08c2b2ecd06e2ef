#include "dataset/items/answer_key.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "dataset/items/orders.hpp"
#include "support/error.hpp"

namespace relata {

AnswerKey::AnswerKey(Intake& intake, const Recipe& recipe, Design& design,
                     const std::vector<std::uint16_t>& segment_of_setting)
    : intake_(intake), design_(design), items_(intake, recipe) {
  for (const auto segment : segment_of_setting) phase_of_setting_.push_back(design.segments[segment].phase);
  intake.for_each_subject([&](const std::vector<LabRow>& rows) {
    for (const LabRow& row : rows) hear(row);
  });
  choose_orders(recipe);
  settle_verdicts();
  drop_unshown_orders();
  design.items = items_.names();
  design.lists = lists_that_meet(wins_by_phase(), design.items.size());
}

void AnswerKey::choose_orders(const Recipe& recipe) {
  Pairs shown;
  for (const auto& verdict : verdicts_) shown.emplace_back(verdict.winner, verdict.loser);
  const bool is_given = !items_.given.empty();
  Words notes;
  const auto orders = is_given ? items_.given : items_.natural_orders(shown, notes);
  const bool any_stated = std::ranges::any_of(verdicts_, &Verdict::is_stated);
  const Verdict* against = first_against(orders);
  const bool trusts_rows =
      recipe.order_source != OrderSource::names || is_declared_ || intake_.columns.is_export || orders.empty();

  if (!any_stated && (recipe.order_source == OrderSource::file || orders.empty())) {
    Order all(std::min<std::size_t>(items_.names().size(), 30));
    std::iota(all.begin(), all.end(), 0);
    throw BadInput("{}: nothing says which item is the better; list them best first with --order. They include: {}",
                   intake_.files[0].path.string(), items_.listed(all, ","));
  }
  if (against != nullptr && (is_given || !trusts_rows)) {
    throw BadInput(
        "{}: by this row's columns {} is better than {}, which contradicts the order {}. Correct the row, or give "
        "the right --order; --order file takes it from the rows",
        place_of(*against), items_.names()[against->winner], items_.names()[against->loser],
        option_for(orders).substr(std::string_view("--order ").size()));
  }
  if (against != nullptr || orders.empty()) {
    origin_ = "as the rows show";
    auto own = orders_of_phases(wins_by_phase(), orders, items_.names().size());
    for (std::size_t phase = 0; phase < own.size(); ++phase) design_.phases[phase].orders = std::move(own[phase]);
  } else {
    origin_ = is_given ? "as given" : any_stated ? "by name, and the rows agree" : "assumed from the names";
    is_assumed_ = !is_given && !any_stated;
    for (auto& phase : design_.phases) phase.orders = orders;
    intake_.notes.insert(intake_.notes.end(), notes.begin(), notes.end());
  }
  option_ = option_for(orders);
  reversed_option_ = option_for(reversed(orders));
}

std::string AnswerKey::place_of(const Verdict& verdict) const {
  return intake_.place_of({.file = verdict.file, .line = verdict.line});
}

void AnswerKey::hear(const LabRow& row) {
  const auto [first, second] = items_.items_of(row);
  const int phase = phase_of_setting_[row.setting];
  const std::size_t place = places_.find_or_add(key_of(phase, first, second), verdicts_.size());
  if (place == verdicts_.size()) verdicts_.push_back({phase, first, second});
  Verdict& verdict = verdicts_[place];

  is_declared_ |= is_given(row.first_is_better) || is_given(row.first_is_greater);
  const Answer claim = first_is_better(row, intake_);
  if (!is_given(claim) || (verdict.is_stated && claim == answer_of(verdict.winner == first))) return;
  const auto [winner, loser] = claim == Answer::yes ? std::pair(first, second) : std::pair(second, first);
  if (!verdict.is_stated) {
    verdict = {phase, winner, loser, true, row.file, row.line};
    return;
  }
  throw BadInput(
      "{}: by this row's columns {} is better than {}, which contradicts {}. Correct the wrong one. If the order "
      "changes, mark that with --map phase=COLUMN; if each subject or list has its own, give --order subject",
      intake_.place_of(row), items_.names()[winner], items_.names()[loser], place_of(verdict));
}

const AnswerKey::Verdict* AnswerKey::first_against(const std::vector<Order>& orders) const {
  const Judge judge(orders, items_.names().size());
  const auto found = std::ranges::find_if(verdicts_, [&](const Verdict& verdict) {
    return verdict.is_stated && judge.beats(verdict.loser, verdict.winner);
  });
  return found != verdicts_.end() ? &*found : nullptr;
}

std::vector<Pairs> AnswerKey::wins_by_phase() const {
  std::vector<Pairs> wins(design_.phases.size());
  for (const auto& verdict : verdicts_) {
    if (verdict.is_stated) wins[verdict.phase].emplace_back(verdict.winner, verdict.loser);
  }
  return wins;
}

void AnswerKey::settle_verdicts() {
  std::ranges::stable_sort(verdicts_, {}, &Verdict::phase);
  places_ = {};
  std::optional<Judge> judge;
  for (std::size_t place = 0; place < verdicts_.size(); ++place) {
    Verdict& verdict = verdicts_[place];
    PhaseDesign& phase = design_.phases[verdict.phase];
    if (place == 0 || verdicts_[place - 1].phase != verdict.phase) {
      judge.emplace(phase.orders, items_.names().size());
      std::erase_if(phase.orders, is_cycle);
    }
    places_.find_or_add(key_of(verdict.phase, verdict.winner, verdict.loser), place);
    if (!verdict.is_stated && judge->beats(verdict.loser, verdict.winner)) std::swap(verdict.winner, verdict.loser);
    verdict.is_stated |= judge->beats(verdict.winner, verdict.loser);
    if (verdict.is_stated && !judge->ranks(verdict.winner, verdict.loser)) {
      phase.winners.emplace_back(verdict.winner, verdict.loser);
    }
  }
}

// A phase keeps only the lists that it shows.
void AnswerKey::drop_unshown_orders() {
  std::set<std::pair<int, Item>> shown;
  for (const auto& verdict : verdicts_) shown.insert({{verdict.phase, verdict.winner}, {verdict.phase, verdict.loser}});
  for (int phase = 0; phase < std::ssize(design_.phases); ++phase) {
    std::erase_if(design_.phases[phase].orders, [&](const Order& order) {
      return std::ranges::none_of(order, [&](Item item) { return shown.contains({phase, item}); });
    });
  }
}

// A pair may go unranked if it was only ever missed.
void AnswerKey::require_no_answer(const LabRow& row) const {
  const bool is_answered = is_given(row.first_is_chosen) || is_given(row.chose_left) || is_given(row.correct);
  if (!is_answered && !intake_.columns.is_summary()) return;
  const auto [first, second] = items_.items_of(row);
  throw BadInput(
      "{}: nothing says whether {} or {} is the better; put both in one --order, as for lists that are linked",
      intake_.place_of(row), items_.names()[first], items_.names()[second]);
}

std::string AnswerKey::option_for(const std::vector<Order>& orders) const {
  Words options;
  for (const Order& order : orders) options.push_back("--order " + shell_word(items_.listed(order, ",")));
  return join(options, " ");
}

}  // namespace relata

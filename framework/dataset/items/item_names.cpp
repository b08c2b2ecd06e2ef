#include "dataset/items/item_names.hpp"

#include <algorithm>
#include <numeric>

#include "support/error.hpp"

namespace relata {
namespace {

// 3, C and stim3.png each have the value 3.
struct NamedRank {
  std::string family;  // the name without its value
  double value = 0;
  auto operator<=>(const NamedRank&) const = default;
};

constexpr std::string_view letter_family = "@";

std::optional<NamedRank> rank_in(const std::string& name) {
  if (const auto number = parse_number(name)) return NamedRank{"", *number};
  const auto key = lowercase(name);
  if (key.size() == 1 && key[0] >= 'a' && key[0] <= 'z')
    return NamedRank{std::string(letter_family), key[0] - 'a' + 1.0};
  constexpr std::string_view digits = "0123456789";
  const auto last = key.find_last_of(digits);
  if (last == std::string::npos) return std::nullopt;
  const auto first = key.find_last_not_of(digits, last) + 1;
  return NamedRank{key.substr(0, first) + "#" + key.substr(last + 1),
                   parse_number(key.substr(first, last + 1 - first)).value_or(0)};
}

// Cuts the sorted items wherever no pair reaches across.
std::vector<Order> spans_of(const Order& sorted, const Pairs& shown) {
  std::vector<std::size_t> place(sorted.size());
  for (std::size_t index = 0; index < sorted.size(); ++index) place[sorted[index]] = index;
  std::vector<std::size_t> reach(sorted.size());  // the furthest place that a pair joins to each
  for (const auto& [one, other] : shown) {
    auto& furthest = reach[std::min(place[one], place[other])];
    furthest = std::max({furthest, place[one], place[other]});
  }
  std::vector<Order> spans(1);
  for (std::size_t index = 0, joined = 0; index < sorted.size(); ++index) {
    (index > joined ? spans.emplace_back() : spans.back()).push_back(sorted[index]);
    joined = std::max(joined, reach[index]);
  }
  return spans;
}

std::vector<bool> files_from_zero(Intake& intake) {
  std::vector<bool> from_zero(intake.files.size());
  std::vector<std::int64_t> highest(intake.files.size());
  std::int64_t highest_from_zero = -1;
  for (std::size_t file = 0; file < intake.files.size(); ++file) {
    for (std::size_t item = 0; item < intake.items.names.size(); ++item) {
      if (!intake.files[file].items[item]) continue;
      const auto rank = parse_integer(intake.items.names[item]);
      if (!rank || *rank < 0) return std::vector<bool>(intake.files.size());
      if (*rank == 0) from_zero[file] = true;
      highest[file] = std::max(highest[file], *rank);
    }
    if (from_zero[file]) highest_from_zero = std::max(highest_from_zero, highest[file]);
  }
  if (highest_from_zero < 0) return from_zero;
  for (std::size_t file = 0; file < intake.files.size(); ++file) {
    if (from_zero[file] || highest[file] == 0 || highest[file] > highest_from_zero) continue;
    throw BadInput("{}: its ranks could count from 0, as other files' do, or from 1; if from 0, give --order 0,1,2,...",
                   intake.files[file].path.string());
  }
  intake.notes.push_back(fmt::format("Ranks count from 0 in {}; they are stored from 1.",
                                     counted(std::ranges::count(from_zero, true), "file")));
  return from_zero;
}

}  // namespace

ItemNames::ItemNames(Intake& intake, const Recipe& recipe)
    : verbatim_(intake.columns.is_export),
      from_zero_(intake.files.size()),
      plain_(intake.items.names.size()),
      shifted_(intake.items.names.size()) {
  for (const Words& names : recipe.orders) {
    Order& order = given.emplace_back();
    for (const auto& name : names) {
      if (name.empty()) throw BadInput("--order has an empty name; it lists items best first, such as A,B,C");
      const auto known = labels_.names.size();
      order.push_back(add(name));
      const bool closes_cycle = order.size() == names.size() && order.size() > 3 && order.back() == order.front();
      if (labels_.names.size() == known && !closes_cycle) throw BadInput("--order names '{}' twice", name);
    }
    if (order.size() < 2)
      throw BadInput("--order lists two or more items, best first, such as A,B,C; or is 'file' or 'subject'");
  }
  const Words ordered = labels_.names;
  const auto is_zero = [](const std::string& name) { return parse_integer(name) == 0; };
  if (!verbatim_ && std::ranges::none_of(ordered, is_zero)) from_zero_ = files_from_zero(intake);

  for (std::size_t file = 0; file < intake.files.size(); ++file) {
    for (std::size_t item = 0; item < intake.items.names.size(); ++item) {
      if (!intake.files[file].items[item]) continue;
      const std::string& name = intake.items.names[item];
      (from_zero_[file] ? shifted_ : plain_)[item] =
          add(from_zero_[file] ? std::to_string(parse_integer(name).value_or(0) + 1) : name);
      if (ordered.empty() || labels_.names.size() == ordered.size()) continue;
      throw BadInput("{}: the item '{}' is not in --order {}", intake.files[file].path.string(), name,
                     join(ordered, ","));
    }
  }
}

Item ItemNames::add(const std::string& name) {
  const bool is_small_letter = !verbatim_ && name.size() == 1 && name[0] >= 'a' && name[0] <= 'z';
  const auto id =
      labels_.id(is_small_letter ? std::string(1, static_cast<char>(name[0] - 'a' + 'A')) : name, verbatim_);
  if (id >= max_recorded_items)
    throw BadInput("there are more than the limit of {}", counted(max_recorded_items, "item"));
  return static_cast<Item>(id);
}

std::vector<Order> ItemNames::natural_orders(const Pairs& shown, Words& notes) {
  std::vector<NamedRank> ranks;
  for (const auto& name : names()) {
    const auto rank = rank_in(name);
    if (!rank) return {};
    ranks.push_back(*rank);
  }
  Order sorted(ranks.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  const auto rank_of = [&](Item item) -> const NamedRank& { return ranks[item]; };
  std::ranges::sort(sorted, std::less(), rank_of);
  if (std::ranges::adjacent_find(sorted, {}, rank_of) != sorted.end()) return {};

  const auto crosses_families = [&](const auto& pair) { return ranks[pair.first].family != ranks[pair.second].family; };
  if (std::ranges::any_of(shown, crosses_families)) return {};

  // Lone pairs, such as AB and CD, are parts of one list unless some list stands whole beside them.
  constexpr std::size_t shortest_list = 3;
  const std::vector<Order> spans = spans_of(sorted, shown);
  const bool any_is_list = std::ranges::any_of(spans, [](const Order& span) { return span.size() >= shortest_list; });
  std::vector<Order> orders;
  for (const Order& span : spans) {
    const bool is_apart = orders.empty() || (any_is_list && span.size() > 1) ||
                          ranks[span.front()].family != ranks[orders.back().back()].family;
    std::ranges::copy(span, std::back_inserter(is_apart ? orders.emplace_back() : orders.back()));
  }

  // 1, 2, 4, 5 lacks a rank, but 10, 20, 30 and 3, 17, 52 are only names.
  for (Order& order : orders) {
    const NamedRank lowest = ranks[order.front()];
    const double span = ranks[order.back()].value - lowest.value + 1;
    const bool are_letters = lowest.family == letter_family;
    const bool are_whole =
        std::ranges::all_of(order, [&](Item item) { return parse_integer(names()[item]).has_value(); });
    const auto count = static_cast<double>(order.size());
    if (!(are_letters || are_whole) || span == count || span > 2 * count + 1 || verbatim_) continue;
    const std::string met = listed(order, ",");
    order.clear();
    for (auto step = std::int64_t{0}; step < static_cast<std::int64_t>(span); ++step) {
      const auto value = static_cast<std::int64_t>(lowest.value) + step;
      order.push_back(add(are_letters ? std::string(1, static_cast<char>('A' + value - 1)) : std::to_string(value)));
    }
    notes.push_back(
        fmt::format("Distances count the ranks that no row shows. If there are none, give --order {}.", met));
  }
  return orders;
}

std::string ItemNames::listed(const Order& order, std::string_view separator) const {
  Words words;
  for (const Item item : order) words.push_back(names()[item]);
  return join(words, separator);
}

}  // namespace relata

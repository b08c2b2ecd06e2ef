#include "dataset/rows/columns.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "dataset/rows/labels.hpp"
#include "support/error.hpp"

namespace relata {
namespace {

using enum Field;

// The same for "Subject Id" and subject_id.
std::string words_of(std::string_view header) {
  std::string key = label_key(header);
  std::ranges::replace(key, '_', ' ');
  return key;
}

class Chooser {
 public:
  Chooser(const TableReader& reader, const Recipe& recipe)
      : reader_(reader), recipe_(recipe), header_(columns_.header) {
    header_.assign(reader.cells().begin(), reader.cells().end());
  }

  Columns choose(const std::string& file_as_subject) {
    const auto holds = [&](const char* name) { return !places_named(name).empty(); };
    columns_.is_export = holds("agent") && holds("left_item") && holds("right_item") && holds("chosen_item");
    if (columns_.is_export) columns_.agent = place_of("agent");
    if (columns_.is_export && holds("run")) columns_.run = place_of("run");
    for (const auto& filter : recipe_.where) columns_.filtered.push_back(place_of(filter.column));
    for (const Field field : all_fields) follow_recipe(field);
    guess();
    take_pair_columns();
    settle_kind();
    drop_fields_of_other_kind();
    require_items_and_response();
    if (!columns_[subject] && recipe_.map[subject].empty()) stand_in_for_subject(file_as_subject);
    return columns_;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> places_where(const std::function<bool(const std::string&)>& suits) const {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < header_.size(); ++place) {
      if (suits(header_[place])) places.push_back(place);
    }
    return places;
  }

  [[nodiscard]] std::vector<std::size_t> places_named(const std::string& name) const {
    const auto exact = places_where([&](const auto& header) { return header == name; });
    return !exact.empty() ? exact : places_where([&](const auto& header) { return same_label(header, name); });
  }

  [[nodiscard]] std::size_t place_of(const std::string& name) const {
    auto places = places_named(name);
    if (places.empty()) places = places_where([&](const auto& header) { return words_of(header) == words_of(name); });
    if (places.empty()) reader_.fail(unknown("column", name, header_));
    if (places.size() > 1) reader_.fail(fmt::format("several columns are named '{}'; rename all but one", name));
    return places[0];
  }

  void follow_recipe(Field field) {
    const std::string& mapped = recipe_.map[field];
    Column& column = columns_[field];
    if (const auto& value = recipe_.set[field]; !value.empty()) {
      column = {.name = fmt::format("'{}' throughout", value), .constant = value};
    } else if (mapped == "@file") {
      column = {.name = "the file's name", .constant = reader_.path().stem()};
    } else if (mapped == "@folder") {
      column = {.name = "the folder's name",
                .constant = weakly_canonical(absolute(reader_.path()).parent_path()).filename()};
    } else if (!mapped.empty() && lowercase(mapped) != "none") {
      column.name = mapped;
      for (const auto& part : places_named(mapped).empty() ? split(mapped, '+') : Words{mapped}) {
        column.places.push_back(taken_.emplace_back(place_of(part)));
      }
    }
  }

  // Whether the user has settled this field, or another way of saying the same thing.
  [[nodiscard]] bool is_settled(Field field) const {
    const auto any_given = [&](std::initializer_list<Field> fields) {
      return std::ranges::any_of(fields, [&](Field other) { return columns_[other] && !columns_[other].guessed; });
    };
    if (!recipe_.map[field].empty() || any_given({field})) return true;
    if (field == left || field == right) return !any_given({left, right}) && any_given({better, worse, pair, distance});
    if (field == better || field == worse) {
      return !any_given({better, worse}) && any_given({left, right, pair, distance});
    }
    if (gives_items(field)) return any_given({left, right, better, worse, pair, distance});
    if (gives_response(field)) return any_given({chosen, correct, chose_left, accuracy, n_correct});
    if (field == reward || field == reward_offered) return any_given({reward, reward_offered});
    return field == p_left && !columns_.is_export;
  }

  void guess() {
    PerField<HeaderMatch::Strength> strengths;
    for (std::size_t place = 0; place < header_.size(); ++place) {
      const auto match = match_header(header_[place]);
      if (!match || is_settled(match->field) || std::ranges::count(taken_, place) > 0) continue;
      Column& column = columns_[match->field];
      if (!column || match->strength > strengths[match->field]) {
        column = {.name = header_[place], .places = {place}, .guessed = true};
        strengths[match->field] = match->strength;
      } else if (match->strength == strengths[match->field]) {
        column.rivals.push_back(place);
      }
    }
    if (columns_[reward]) drop_guess(reward_offered);
  }

  void drop_guess(Field field) {
    if (columns_[field].guessed) columns_[field] = {};
  }

  void take_pair_columns() {
    const auto is_settled_otherwise = [&](Field field) {
      return columns_[field] && (gives_items(field) || (gives_response(field) && !columns_[field].guessed));
    };
    if (std::ranges::any_of(all_fields, is_settled_otherwise)) return;
    Words free = header_;
    for (const std::size_t place : taken_) free[place].clear();
    columns_.pairs = pair_columns(free, recipe_);
    if (columns_.pairs.empty()) return;

    // Beside the pairs, these are totals over them.
    for (const Field field : {correct, accuracy, n_correct, n}) drop_guess(field);
    Words names;
    std::set<std::string> met;
    for (const auto& [place, name] : columns_.pairs) {
      names.push_back(header_[place]);
      columns_[accuracy].places.push_back(place);
      if (met.insert(label_key(name)).second) continue;
      reader_.fail(
          fmt::format("several columns hold the pair '{}'; give each phase rows of its own, named in a "
                      "column 'phase'",
                      name));
    }
    columns_[pair] = {.name = "the headers"};
    columns_[accuracy].name = join(names);
  }

  void stand_in_for_subject(const std::string& file_as_subject) {
    if (!columns_.pairs.empty() && !columns_[session]) {
      columns_[subject] = {.name = "each row"};
      columns_.rows_are_subjects = true;
    } else if (!file_as_subject.empty()) {
      columns_[subject] = {.name = "the file's name", .constant = file_as_subject};
    } else if (columns_.is_summary()) {
      columns_[subject] = std::exchange(columns_[session], {});
    }
  }

  // Whether most filled cells of the column's first rows say yes or no, and none is a fraction.
  [[nodiscard]] bool holds_truths(const Column& column) const {
    int balance = 0;
    for (const Words& row : std::span(reader_.preview()).subspan(1)) {
      if (column.places[0] >= row.size() || means_nothing(row[column.places[0]])) continue;
      balance += is_given(parse_truth(row[column.places[0]], correct)) ? 1 : -20;
    }
    return balance > 0;
  }

  // Some programs call one trial's outcome its accuracy.
  void settle_kind() {
    if (columns_[accuracy].guessed) {
      const bool has_items = columns_[left] || columns_[better] || columns_[pair];
      const bool is_by_trial =
          columns_[trial] || columns_[chosen] || columns_[chose_left] || holds_truths(columns_[accuracy]);
      if (columns_[correct] && holds_truths(columns_[correct]) && !columns_[n]) {
        columns_[accuracy] = {};
      } else if (has_items && is_by_trial && !columns_[n]) {
        columns_[correct] = std::exchange(columns_[accuracy], {});
      }
    }
    if (columns_[accuracy] || !columns_[n] || columns_[trial]) {
      drop_guess(n_correct);  // Beside single trials, it is a running score.
    } else if (!columns_[n_correct] && columns_[correct].guessed && !holds_truths(columns_[correct])) {
      columns_[n_correct] = std::exchange(columns_[correct], {});
    }
    if (columns_[n_correct] && (!columns_[n] || columns_[accuracy])) {
      reader_.fail("'n_correct' stands in place of 'accuracy', and needs 'n', the number of trials");
    }
  }

  void drop_fields_of_other_kind() {
    const auto drop = [&](std::initializer_list<Field> fields, std::string_view reason) {
      for (const Field field : fields) {
        drop_guess(field);
        if (columns_[field]) reader_.fail(fmt::format("'{}' {}", name_of(field), reason));
      }
    };
    if (!columns_.is_summary()) return drop({distance, n}, "is read from summary tables only, which have 'accuracy'");
    drop({trial, chosen, correct, chose_left, missed, response_key, correction, feedback, reward, reward_offered, rt,
          sides_lost, p_left},
         "belongs to single trials, but with 'accuracy' this is a summary table");
  }

  void require_items_and_response() {
    const bool has_sides = columns_[left] && columns_[right];
    const bool has_pair = has_sides || (columns_[better] && columns_[worse]) || columns_[pair];
    const auto lacks = [&](std::string_view what, std::string_view fields) {
      constexpr std::size_t longest = 600;
      reader_.fail(fmt::format("no columns give {}. Name them with --map {}. The columns are: {}", what, fields,
                               join(header_).substr(0, longest)));
    };
    if (!has_pair && !columns_[distance]) {
      lacks("the items",
            "left=COLUMN,right=COLUMN, or better=COLUMN,worse=COLUMN, or pair=COLUMN; if each pair has a column, name "
            "their items with --order");
    }
    if (has_pair) columns_[distance] = {};
    if (!has_sides) columns_[left] = columns_[right] = {};
    if (!has_sides && !columns_[pair]) {
      drop_guess(chose_left);
      if (columns_[chose_left]) reader_.fail("'chose_left' needs the items by side, as 'left' and 'right' or 'pair'");
    }
    if (!columns_[chosen] && !columns_[correct] && !columns_[chose_left] && !columns_.is_summary()) {
      lacks("the response", "chosen=COLUMN, correct=COLUMN or chose_left=COLUMN, or accuracy=COLUMN for a summary");
    }
  }

  const TableReader& reader_;
  const Recipe& recipe_;
  Columns columns_;
  Words& header_;
  std::vector<std::size_t> taken_;
};

}  // namespace

std::vector<std::size_t> Columns::unused() const {
  std::vector<bool> is_used(header.size());
  for (const Field field : all_fields) {
    for (const std::size_t place : (*this)[field].places) is_used[place] = true;
  }
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < header.size(); ++place) {
    if (!is_used[place] && !header[place].empty()) places.push_back(place);
  }
  return places;
}

TableOptions table_options(const Recipe& recipe) {
  Words mapped;
  for (const Field field : all_fields) {
    if (recipe.map[field].empty()) continue;
    for (const auto& part : split(recipe.map[field], '+')) mapped.push_back(label_key(part));
  }
  return {recipe.encoding, recipe.sheet,
          [mapped](std::string_view cell) { return match_header(cell) || index_of(mapped, label_key(cell)); }};
}

Columns choose_columns(const TableReader& reader, const Recipe& recipe, const std::string& file_as_subject) {
  return Chooser(reader, recipe).choose(file_as_subject);
}

}  // namespace relata

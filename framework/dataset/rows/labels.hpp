// The words in a lab's cells: names that are spelled in several ways, and ways of saying yes, no and nothing.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "dataset/fields.hpp"
#include "dataset/rows/lab_row.hpp"
#include "support/integer_map.hpp"

namespace relata {

// The same for spellings of one name: any letter case or Unicode form, a final full stop, and 7, 007 or 7.0.
std::string label_key(std::string_view text);
bool same_label(std::string_view one, std::string_view other);

// Numbers the names of one field in the order met.
class Labels {
 public:
  // With `verbatim`, each spelling is a name of its own.
  std::uint32_t id(std::string_view text, bool verbatim) {
    const std::uint32_t known = id_of_spelling(text);
    return known != IntegerMap::absent ? known : add_spelling(text, verbatim);
  }

  Words names;
  std::string respelling;  // the first case of two spellings taken as one, for people

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Ids = std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>>;

  // Most labels are short enough to be their own key.
  static bool is_short(std::string_view text) { return text.size() < sizeof(std::uint64_t); }
  static std::uint64_t packed(std::string_view text) {
    std::uint64_t key = 1;
    for (const unsigned char byte : text) key = key << 8 | byte;
    return key;
  }
  [[nodiscard]] std::uint32_t id_of_spelling(std::string_view text) const {
    return is_short(text) ? short_spellings_.find(packed(text)) : id_of_long_spelling(text);
  }
  [[nodiscard]] std::uint32_t id_of_long_spelling(std::string_view text) const;
  std::uint32_t add_spelling(std::string_view text, bool verbatim);

  IntegerMap short_spellings_;
  Ids long_spellings_;
  Ids by_key_;  // only where the key differs from the first spelling
};

// Such as NA, or a spreadsheet's #N/A.
bool means_nothing(std::string_view text);
// Such as "timeout".
bool means_no_response(std::string_view text);

// Blank unless the text is a side, such as "left" or "R".
Answer names_left(std::string_view text);
// TRUE, yes or 1, and the words that suit the field, such as "incorrect" or "left". Blank for any other text.
Answer parse_truth(std::string_view text, Field field);

// With its numbers compared by value, so that "day2" comes before "day10".
bool naturally_before(std::string_view one, std::string_view other);

}  // namespace relata

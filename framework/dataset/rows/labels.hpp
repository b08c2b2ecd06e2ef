// The words in a lab's cells: names that are spelled in several ways, and ways of saying yes, no and nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "dataset/fields.hpp"

namespace relata {

// The same for spellings of one name: any letter case or Unicode form, and 7, 007 or 7.0.
std::string label_key(std::string_view text);
inline bool same_label(std::string_view one, std::string_view other) {
  return one == other || label_key(one) == label_key(other);
}

// Numbers the names of one field in the order met.
class Labels {
 public:
  Labels() = default;
  Labels(Labels&&) = default;
  Labels& operator=(Labels&&) = default;

  // With `verbatim`, each spelling is a name of its own.
  std::uint32_t id(std::string_view text, bool verbatim);

  Words names;
  std::string respelling;  // the first case of two spellings taken as one, for people

 private:
  std::unordered_map<std::string, std::uint32_t> by_spelling_;
  std::unordered_map<std::string, std::uint32_t> by_key_;  // only where the key differs from the first spelling
  std::array<const std::pair<const std::string, std::uint32_t>*, 64> recent_{};  // a cache of by_spelling_
};

// Such as NA, or a spreadsheet's #N/A.
bool means_nothing(std::string_view text);
// Such as "timeout".
bool means_no_response(std::string_view text);

// TRUE, yes or 1, and the words that suit the field, such as "incorrect" or "left".
std::optional<bool> parse_truth(std::string_view text, Field field);

// With its numbers compared by value, so that "day2" comes before "day10".
bool naturally_before(std::string_view one, std::string_view other);

}  // namespace relata

#include "dataset/rows/labels.hpp"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <cstring>

#include "support/error.hpp"

namespace relata {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink sink(&result);
  if (const auto* normalizer = form(status)) {
    normalizer->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  }
  if (U_FAILURE(status)) throw Failure("cannot normalise '{}': {}", text, u_errorName(status));
  return result;
}

// A column with a gap in it leaves pandas as 7.0.
std::string_view without_zero_fraction(std::string_view text) {
  const auto mark = text.find_first_not_of(digits);
  const bool has_one = mark > 0 && mark < text.size() - 1 && (text[mark] == '.' || text[mark] == ',') &&
                       text.find_first_not_of('0', mark + 1) == std::string_view::npos;
  return has_one && !text.empty() ? text.substr(0, mark) : text;
}

// The words are in lower case. Spelling out each comparison lets the compiler sort them by length.
[[gnu::always_inline]] inline bool is_one_of(std::string_view text, const auto&... words) {
  const auto alike = [](char byte, char lower) { return (byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte) == lower; };
  return ((text.size() == sizeof(words) - 1 && std::equal(text.begin(), text.end(), words, alike)) || ...);
}

}  // namespace

std::string label_key(std::string_view text) {
  text = without_zero_fraction(text);
  if (text.size() > 1 && text.back() == '.') text.remove_suffix(1);
  if (text.find_first_not_of(digits) == std::string_view::npos) {
    while (text.size() > 1 && text.front() == '0') text.remove_prefix(1);
  }
  return is_ascii(text) ? lowercase(text)
                        : std::string(trim(normalized(text, icu::Normalizer2::getNFKCCasefoldInstance)));
}

bool same_label(std::string_view one, std::string_view other) {
  // Most labels that differ do so in their first letter, which spares making their keys.
  const auto initial = [](std::string_view text) {
    const int letter = text.empty() ? 0 : text.front() | 0x20;
    return letter >= 'a' && letter <= 'z' ? letter : 0;
  };
  if (initial(one) != 0 && initial(other) != 0 && initial(one) != initial(other)) return false;
  return one == other || label_key(one) == label_key(other);
}

std::uint32_t Labels::id_of_long_spelling(std::string_view text) const {
  const auto known = long_spellings_.find(text);
  return known != long_spellings_.end() ? known->second : IntegerMap::absent;
}

std::uint32_t Labels::add_spelling(std::string_view text, bool verbatim) {
  auto id = static_cast<std::uint32_t>(names.size());
  if (verbatim) {
    names.emplace_back(text);
  } else {
    const auto key = label_key(text);
    const auto name = normalized(without_zero_fraction(text), icu::Normalizer2::getNFCInstance);
    if (const auto spelled = id_of_spelling(key); spelled != IntegerMap::absent) id = spelled;
    if (key != text || by_key_.contains(key)) id = by_key_.try_emplace(key, id).first->second;
    if (id == names.size()) names.push_back(name);
    if (name != names[id] && respelling.empty()) respelling = fmt::format("'{}' and '{}'", names[id], name);
  }
  return is_short(text) ? short_spellings_.find_or_add(packed(text), id) : long_spellings_[std::string(text)] = id;
}

bool means_nothing(std::string_view text) {
  return text.empty() || is_one_of(text, "na", "n/a", "nan", "null", "<na>", "#n/a", "#null!", ".", "-", "[]");
}

bool means_no_response(std::string_view text) {
  return text.size() > 3 && is_one_of(text, "none", "miss", "missed", "missing", "timeout", "time out", "timed out",
                                      "too slow", "no response", "noresponse", "no_response", "omission");
}

Answer names_left(std::string_view text) {
  if (is_one_of(text, "left", "l")) return Answer::yes;
  return is_one_of(text, "right", "r") ? Answer::no : Answer::blank;
}

Answer parse_truth(std::string_view text, Field field) {
  const auto digit = text.size() > 1 && text.front() <= '1' ? without_zero_fraction(text) : text;
  if (digit.size() == 1 && digit[0] >= '0' && digit[0] <= '1') return answer_of(digit[0] == '1');
  // Spreadsheets write TRUE in their user's language.
  if (is_one_of(text, "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar")) return Answer::yes;
  if (is_one_of(text, "false", "f", "no", "n", "falsch", "faux", "falso", "onwaar")) return Answer::no;
  const bool says_correct = is_one_of(text, "correct");
  const bool says_wrong = is_one_of(text, "incorrect", "wrong", "error");
  if (field == Field::correct && (says_correct || says_wrong)) return answer_of(says_correct);
  if (field == Field::feedback) {
    if (says_correct || says_wrong || is_one_of(text, "on", "given", "full", "differential")) return Answer::yes;
    if (is_one_of(text, "off", "none")) return Answer::no;
  }
  return field == Field::chose_left ? names_left(text) : Answer::blank;
}

bool naturally_before(std::string_view one, std::string_view other) {
  return strverscmp(std::string(one).c_str(), std::string(other).c_str()) < 0;
}

}  // namespace relata

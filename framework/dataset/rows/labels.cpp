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

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == text.size() && strncasecmp(word.data(), text.data(), word.size()) == 0;
  });
}

}  // namespace

std::string label_key(std::string_view text) {
  text = without_zero_fraction(text);
  if (text.find_first_not_of(digits) == std::string_view::npos) {
    while (text.size() > 1 && text.front() == '0') text.remove_prefix(1);
  }
  return is_ascii(text) ? lowercase(text)
                        : std::string(trim(normalized(text, icu::Normalizer2::getNFKCCasefoldInstance)));
}

std::uint32_t Labels::id(std::string_view text, bool verbatim) {
  auto& recent =
      recent_[text.empty() ? 0 : static_cast<unsigned char>(text.back() + 11 * text.front()) % recent_.size()];
  if (recent != nullptr && recent->first == text) return recent->second;
  if (const auto known = by_spelling_.find(std::string(text)); known != by_spelling_.end()) {
    recent = &*known;
    return known->second;
  }

  auto id = static_cast<std::uint32_t>(names.size());
  if (verbatim) {
    names.emplace_back(text);
  } else {
    const auto key = label_key(text);
    const auto name = normalized(without_zero_fraction(text), icu::Normalizer2::getNFCInstance);
    if (const auto spelled = by_spelling_.find(key); spelled != by_spelling_.end()) id = spelled->second;
    if (key != text || by_key_.contains(key)) id = by_key_.try_emplace(key, id).first->second;
    if (id == names.size()) names.push_back(name);
    if (name != names[id] && respelling.empty()) respelling = fmt::format("'{}' and '{}'", names[id], name);
  }
  by_spelling_.emplace(text, id);
  return id;
}

bool means_nothing(std::string_view text) {
  return text.empty() || is_one_of(text, {"na", "n/a", "nan", "null", "<na>", "#n/a", "#null!", ".", "-", "[]"});
}

bool means_no_response(std::string_view text) {
  return text.size() > 3 && is_one_of(text, {"none", "miss", "missed", "missing", "timeout", "time out", "timed out",
                                             "too slow", "no response", "noresponse", "no_response", "omission"});
}

std::optional<bool> parse_truth(std::string_view text, Field field) {
  if (text == "1" || text == "0") return text == "1";
  // Spreadsheets write TRUE in their user's language.
  if (is_one_of(text, {"true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar"})) return true;
  if (is_one_of(text, {"false", "f", "no", "n", "falsch", "faux", "falso", "onwaar"})) return false;
  const bool says_correct = is_one_of(text, {"correct"});
  const bool says_wrong = is_one_of(text, {"incorrect", "wrong", "error"});
  if (field == Field::correct && (says_correct || says_wrong)) return says_correct;
  if (field == Field::feedback) {
    if (says_correct || says_wrong || is_one_of(text, {"on", "given", "full", "differential"})) return true;
    if (is_one_of(text, {"off", "none"})) return false;
  }
  if (field == Field::chose_left) {
    if (is_one_of(text, {"left", "l"})) return true;
    if (is_one_of(text, {"right", "r"})) return false;
  }
  text = without_zero_fraction(text);
  return text == "1" || text == "0" ? std::optional(text == "1") : std::nullopt;
}

bool naturally_before(std::string_view one, std::string_view other) {
  return strverscmp(std::string(one).c_str(), std::string(other).c_str()) < 0;
}

}  // namespace relata

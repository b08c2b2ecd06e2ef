#include "support/yaml.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relata {
namespace {

[[noreturn]] void expected(const Yaml& node, std::string_view wanted) {
  const std::string found = node.is_text()   ? fmt::format("'{:.60}'", node.scalar)
                            : node.is_list() ? "a list"
                            : node.is_map()  ? "keys and values"
                                             : "nothing (to use null or ~ as a name, put it in quotes)";
  const std::string subject = node.key.empty() ? "the file" : fmt::format("'{}'", node.key);
  node.fail(fmt::format("{} needs {}, but has {}", subject, wanted, found));
}

}  // namespace

Yaml Yaml::load(const Path& path) { return parse(read_file(path, max_yaml_bytes), path); }

void Yaml::fail(std::string_view cause) const { throw BadInput("{}:{}: {}", *origin, line, cause); }

const std::string& Yaml::text() const {
  if (!is_text() || scalar.empty()) expected(*this, "a word");
  return scalar;
}

bool Yaml::is(std::string_view keyword) const { return is_text() && lowercase(scalar) == keyword; }

std::size_t Yaml::one_of(const Words& keywords) const {
  const auto index = index_of(keywords, lowercase(text()));
  if (!index) fail(unknown(key, text(), keywords));
  return *index;
}

bool Yaml::boolean() const {
  if (is("true") || is("yes")) return true;
  if (is("false") || is("no")) return false;
  expected(*this, "true or false");
}

double Yaml::number(double low, double high) const {
  const auto value = parse_number(scalar);
  if (!value || *value < low || *value > high) expected(*this, fmt::format("a number from {} to {}", low, high));
  return *value;
}

std::int64_t Yaml::integer(std::int64_t low, std::int64_t high) const {
  const auto value = parse_integer(scalar);
  if (!value || *value < low || *value > high) expected(*this, fmt::format("a whole number from {} to {}", low, high));
  return *value;
}

const std::vector<Yaml>& Yaml::list() const {
  if (!is_list()) expected(*this, "a list");
  if (children.empty()) fail(fmt::format("'{}' is an empty list", key));
  return children;
}

std::vector<Yaml> Yaml::one_or_many() const { return is_list() ? list() : std::vector{*this}; }

Words Yaml::texts() const {
  Words words;
  for (const auto& element : one_or_many()) words.push_back(element.text());
  return words;
}

const std::vector<Yaml>& Yaml::entries() const {
  if (!is_map()) expected(*this, "keys and values, such as 'name: value'");
  return children;
}

void Yaml::allow_keys(const Words& keys) const {
  for (const auto& entry : entries()) {
    const auto name = lowercase(entry.key);
    if (!index_of(keys, name)) entry.fail(unknown("key", entry.key, keys));
    if (find(name) != &entry) entry.fail(fmt::format("duplicate key '{}'", entry.key));
  }
}

const Yaml* Yaml::find(std::string_view wanted) const {
  const auto found = std::ranges::find(entries(), wanted, [](const Yaml& entry) { return lowercase(entry.key); });
  return found == children.end() ? nullptr : &*found;
}

const Yaml& Yaml::operator[](std::string_view required) const {
  const Yaml* entry = find(required);
  if (entry == nullptr) fail(fmt::format("'{}' is missing", required));
  return *entry;
}

}  // namespace relata

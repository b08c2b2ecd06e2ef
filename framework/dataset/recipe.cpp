#include "dataset/recipe.hpp"

#include "support/error.hpp"
#include "support/installation.hpp"
#include "support/yaml.hpp"

namespace relata {
namespace {

Path recipe_folder() { return shipped_folder("data") / "recipes"; }

std::pair<std::string, std::string> sides_of(std::string_view assignment, std::string_view form) {
  const auto at = assignment.find('=');
  const auto value = at == std::string_view::npos ? "" : trim(assignment.substr(at + 1));
  if (value.empty()) throw BadInput("'{}' should have the form {}", assignment, form);
  return {std::string(trim(assignment.substr(0, at))), std::string(value)};
}

Field field_named(const std::string& name) {
  if (const auto index = index_of(field_names(), lowercase(name))) return all_fields[*index];
  throw BadInput("{}", unknown("field", name, field_names()));
}

template <class Read>
void read_fields(const Yaml* node, Read read) {
  if (node == nullptr) return;
  node->allow_keys(field_names());
  for (const auto& entry : node->entries()) read(field_named(entry.key), entry);
}

Recipe::Filter filter_on(std::string_view column, Words values) {
  const bool excludes = column.ends_with('!');
  if (excludes) column.remove_suffix(1);
  return {std::string(trim(column)), std::move(values), excludes};
}

Recipe::Replacement read_replacement(const Yaml& node) {
  Recipe::Replacement replacement{.from = node.key, .to = node.text()};
  if (const auto dots = node.key.find(".."); dots != std::string::npos) {
    const auto low = parse_number(node.key.substr(0, dots));
    const auto high = parse_number(node.key.substr(dots + 2));
    if (!low || !high || *low > *high) node.fail("a range is two numbers, the lower first, such as 1..36");
    replacement.range = {*low, *high};
  }
  return replacement;
}

}  // namespace

void Recipe::add_map(std::string_view assignment) {
  const auto [name, column] = sides_of(assignment, "FIELD=COLUMN");
  map[field_named(name)] = column;
  set[field_named(name)].clear();
}

void Recipe::add_constant(std::string_view assignment) {
  const auto [name, value] = sides_of(assignment, "FIELD=VALUE");
  set[field_named(name)] = value;
  values[field_named(name)].clear();
}

void Recipe::add_filter(std::string_view assignment) {
  const auto [column, wanted] = sides_of(assignment, "COLUMN=VALUE");
  where.push_back(filter_on(column, split(wanted, '|')));
}

void Recipe::set_orders(const Words& options) {
  Words lists;
  for (const auto& option : options) {
    if (lowercase(option).starts_with("phases=")) {
      phases = split(sides_of(option, "phases=FIRST,SECOND").second, ',');
    } else if (lowercase(option) == "rows=file") {
      keeps_row_order = true;
    } else {
      lists.push_back(option);
    }
  }
  if (lists.empty()) return;
  orders.clear();
  const auto keyword = lists.size() == 1 ? lowercase(lists[0]) : "";
  order_source = keyword == "file"      ? OrderSource::file
                 : keyword == "subject" ? OrderSource::subject
                                        : OrderSource::names;
  if (order_source != OrderSource::names) return;
  for (const auto& list : lists) orders.push_back(split(list, ','));
}

Words shipped_recipes() { return file_stems(recipe_folder(), ".yaml"); }

Recipe load_recipe(const std::string& name) {
  const Words shipped = shipped_recipes();
  const bool is_shipped = index_of(shipped, name).has_value();
  if (!is_shipped && !Path(name).has_extension() && !std::filesystem::exists(name)) {
    throw BadInput("{}", unknown("recipe", name, shipped));
  }
  const Yaml root = Yaml::load(is_shipped ? recipe_folder() / (name + ".yaml") : Path(name));
  root.allow_keys({"about", "citation", "source", "map", "set", "values", "where", "missing", "no_feedback", "order",
                   "phases", "rows", "encoding", "sheet"});
  const auto text = [&](const char* key) {
    return root.find(key) != nullptr ? std::string(trim(root[key].text())) : "";
  };

  Recipe recipe{.about = text("about"),
                .citation = text("citation"),
                .source = text("source"),
                .encoding = text("encoding"),
                .sheet = text("sheet")};
  read_fields(root.find("map"), [&](Field field, const Yaml& node) { recipe.map[field] = join(node.texts(), "+"); });
  read_fields(root.find("set"), [&](Field field, const Yaml& node) { recipe.set[field] = node.text(); });
  read_fields(root.find("values"), [&](Field field, const Yaml& node) {
    for (const auto& entry : node.entries()) recipe.values[field].push_back(read_replacement(entry));
  });
  if (const Yaml* where = root.find("where")) {
    for (const auto& entry : where->entries()) recipe.where.push_back(filter_on(entry.key, entry.texts()));
  }
  if (const Yaml* missing = root.find("missing")) recipe.missing = missing->texts();
  if (const Yaml* phases = root.find("no_feedback")) recipe.no_feedback = phases->texts();
  if (const Yaml* phases = root.find("phases")) recipe.phases = phases->texts();
  if (const Yaml* rows = root.find("rows")) {
    if (lowercase(rows->text()) != "file") rows->fail("the only value is 'file', which keeps the rows as they stand");
    recipe.keeps_row_order = true;
  }
  if (const Yaml* order = root.find("order")) {
    if (order->is_text()) {
      recipe.set_orders({order->text()});
    } else if (!order->list().empty() && order->list().front().is_list()) {
      for (const auto& list : order->list()) recipe.orders.push_back(list.texts());
    } else {
      recipe.orders = {order->texts()};
    }
  }
  return recipe;
}

}  // namespace relata

// All that a user can say about how to read their files. A YAML file and the command line both fill it in.
#pragma once

#include <vector>

#include "dataset/fields.hpp"
#include "support/files.hpp"

namespace relata {

// Without a list of the items, their order comes from their names, from all rows, or from each subject's rows.
enum class OrderSource : std::uint8_t { names, file, subject };

struct Recipe {
  // Replaces one value of a field, or every number in a range.
  struct Replacement {
    std::string from;
    std::optional<std::pair<double, double>> range;
    std::string to;
  };
  struct Filter {
    std::string column;
    Words values;
    bool excludes = false;
  };

  std::string about;
  std::string citation;
  std::string source;  // where to get the files

  PerField<std::string> map;  // a column, several joined by '+', "@file", "@folder" or "none"
  PerField<std::string> set;  // one value for every row
  PerField<std::vector<Replacement>> values;
  std::vector<Filter> where;
  Words missing;      // the lab's own codes for no value
  Words no_feedback;  // phases, or "unpaid" for the pairs that never pay in a phase

  std::vector<Words> orders;  // Best first. One that ends with its first item is a cycle.
  OrderSource order_source = OrderSource::names;

  Words phases;                  // in the order in which they were run, where the rows do not show it
  bool keeps_row_order = false;  // whatever the rows' numbers say

  std::string encoding;
  std::string sheet;

  // These take options as typed: "FIELD=COLUMN", "FIELD=VALUE", "COLUMN=A|B" or "COLUMN!=A|B", and "A,B,C", "file",
  // "subject", "phases=A,B" or "rows=file".
  void add_map(std::string_view assignment);
  void add_constant(std::string_view assignment);
  void add_filter(std::string_view assignment);
  void set_orders(const Words& options);
};

Words shipped_recipes();

// A shipped name or a file.
Recipe load_recipe(const std::string& name);

}  // namespace relata

#include "cli/completion.hpp"

#include <algorithm>

#include "agent/plugin.hpp"
#include "cli/command.hpp"
#include "dataset/curve.hpp"
#include "paradigm/reader.hpp"

namespace relata::cli {
namespace {

Words values_for(const Option& option, bool any_name) {
  if (option.is_choice()) return split(option.value, '|');
  Words values;
  const auto offer = [&](std::string_view placeholder, Words (*names)()) {
    if (any_name || option.value.find(placeholder) != std::string::npos)
      std::ranges::move(names(), std::back_inserter(values));
  };
  offer("SPEC", plugin_names);
  offer("PARADIGM", shipped_paradigms);
  offer("DATA", shipped_curves);
  return values;
}

Words candidates(const Words& words) {
  if (words.size() == 1) return names_of(commands());
  const auto found = command_of({words.begin(), words.end() - 1});
  if (!found) return {};
  const auto& [command, arguments] = *found;
  auto options = command.options;
  std::ranges::copy(common_options(), std::back_inserter(options));

  Words flags;
  for (const auto& option : options) flags.push_back("--" + option.name);
  if (words.back().starts_with('-')) return flags;
  for (auto word = words.rbegin() + 1; word != words.rend(); ++word) {
    const auto index = index_of(flags, *word);
    if (!index) continue;
    const Option& option = options[*index];
    const bool takes_this = option.repeated || (!option.value.empty() && word == words.rbegin() + 1);
    return takes_this ? values_for(option, false) : flags;
  }
  if (command.operands.empty() || (!arguments.empty() && !command.operands.back().repeated)) return flags;
  return values_for(command.operands.front(),
                    command.operands.front().value == "NAME" && command.topic == Topic::simulate);
}

}  // namespace

Words completions(const Words& words) {
  if (words.empty()) return {};
  Words found = candidates(words);
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  return found;
}

}  // namespace relata::cli

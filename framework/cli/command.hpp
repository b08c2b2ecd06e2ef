// A command declares its arguments as data, from which come parsing and help. Its file registers it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace relata::cli {

class Call;

struct Option {
  std::string name;
  std::string value;  // Its placeholder, such as FILE. Empty for a switch; "a|b" for one of those words.
  std::string help;
  std::string initial;
  bool required = false;
  bool repeated = false;

  // Alternatives in capitals, such as RUN|DATA, are placeholders and not words to choose from.
  [[nodiscard]] bool is_choice() const { return value.find('|') != std::string::npos && value == lowercase(value); }
};

// The headings of the main help, in order.
enum class Topic { simulate, results, agents, data, theory, studies };

struct Command {
  std::string name;
  Topic topic;
  std::string summary;
  std::string details;
  std::vector<Option> operands;  // given by position
  std::vector<Option> options;
  Words examples;
  void (*action)(Call&);
  // Commands whose names add a word to this one's, such as "submit fit". They are made once all are registered.
  std::vector<Command> (*subcommands)() = nullptr;
};

// Define one at namespace scope to add a command.
struct Registration {
  explicit Registration(Command command);
};

// By topic, then name.
const std::vector<Command>& commands();

// The one that a line names, and the line without that name.
std::optional<std::pair<Command, Words>> command_of(const Words& line);

// --db, --threads and --format, which every command takes.
const std::vector<Option>& common_options();

// Options that several commands share.
Option agent_option();
Option seed_option();
Option subjects_option(int initial);
Option phase_option();
Option run_operand();

}  // namespace relata::cli

#pragma once

#include <string>

#include "cli/command.hpp"

namespace relata::cli {

std::string main_help();
std::string usage_of(const Command& command);
std::string command_help(const Command& command);

}  // namespace relata::cli

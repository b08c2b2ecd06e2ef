// A database names plugins, but never loads code by itself: a plugin must be installed, or named by the user.
#pragma once

#include "agent/spec.hpp"

namespace relata {

// All that a database says of an agent's plugin. None of it is trusted.
struct RecordedAgent {
  std::string spec;    // as typed
  std::string plugin;  // the name that it declared
  std::string checksum;
};

// A SPEC for the installed plugin with these settings.
std::string installed_spec(const RecordedAgent& agent, const std::string& settings);

class RecordedPlugins {
 public:
  // The user has just named `offered`, so they come before installed plugins.
  RecordedPlugins(PluginSource source, std::vector<std::shared_ptr<const Plugin>> offered)
      : source_(std::move(source)), offered_(std::move(offered)) {}

  // It may be another build than the recorded one.
  [[nodiscard]] std::shared_ptr<const Plugin> plugin_for(const RecordedAgent& agent) const;

 private:
  PluginSource source_;
  std::vector<std::shared_ptr<const Plugin>> offered_;
};

}  // namespace relata

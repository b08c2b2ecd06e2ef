// Fitting agents to their own and each other's simulated choices, to see what a protocol can tell.
#pragma once

#include "fitting/fit_jobs.hpp"
#include "paradigm/paradigm.hpp"

namespace relata {

// In a recovery a SPEC says what to simulate, and fixes nothing: a value is the truth, and a range is where truths are
// drawn from. A free parameter with neither is drawn from around its default.
struct Recovery {
  Recovery(Paradigm protocol, const std::vector<AgentSpec>& agents, const std::optional<Words>& free);

  Paradigm paradigm;
  std::vector<Model> simulated;  // Truths are drawn evenly over the positions of these.
  std::vector<Model> fitted;
};

// A job for each agent and each of its subjects, which fits every agent. A row's condition is the agent simulated.
FitJobs recovery_jobs(Recovery recovery, const FitPlan& plan, std::int64_t subjects, std::uint64_t seed);

}  // namespace relata

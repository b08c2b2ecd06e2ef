// An agent with some parameters left to a fit.
//
//   std::vector<Model> models = models_of(agents, Words{"rate", "beta"});
//   for (Model& model : models) model.suit(records.task());
//   set_priors(models, {"rate=0.05..0.5"});
#pragma once

#include "agent/response/model.hpp"
#include "agent/spec.hpp"
#include "fitting/free_parameter.hpp"
#include "inference/minimize.hpp"

namespace relata {
struct Paradigm;
}

namespace relata::fitting {

using inference::Point;

// What a task does to the sizes of parameters.
struct Task {
  static Task of(const Paradigm& paradigm);

  Stimuli stimuli = 2;
  double largest_reward = 1;
};

// A point holds one of these for each free parameter.
enum class Coordinates { positions, standard };

struct Model {
  [[nodiscard]] std::size_t dimensions() const { return free.size(); }
  [[nodiscard]] bool frees(std::size_t parameter) const;
  // Whether the parameter is free, or is fixed at anything but 0.
  [[nodiscard]] bool may_use(std::size_t parameter) const { return frees(parameter) || agent.values[parameter] != 0; }
  [[nodiscard]] bool may_use(ResponseParameter parameter) const { return may_use(index_of(agent, parameter)); }
  [[nodiscard]] bool shapes_learning(const FreeParameter& parameter) const;

  // Sets the free ones among `values`, which begin as the agent's.
  void move(std::vector<double>& values, std::span<const double> point, Coordinates coordinates) const;
  [[nodiscard]] AgentSpec at(std::span<const double> point, Coordinates coordinates = Coordinates::positions) const;

  // In positions: where the defaults lie, and where a search begins.
  [[nodiscard]] Point default_point() const;
  [[nodiscard]] inference::Screen screen() const;
  // For each axis, whether the parameter could go on beyond each end of a box that the user did not set.
  [[nodiscard]] std::vector<std::array<bool, 2>> open_faces() const;

  // The same model, whose points give the cheaper agent that its plugin offers for searches. Empty if it offers none.
  [[nodiscard]] std::optional<Model> stand_in() const;

  // A parameter that the agent would pick itself, as a network picks its rate from its width, usually lies from a
  // thousandth of that value to ten times it. If the agent's margins grow with the rewards, beta shrinks in proportion.
  // If it has cues, the parameters of cues join those that are fitted by default.
  void suit(const Task& task);

  [[nodiscard]] std::vector<StoredPrior> priors() const;

  AgentSpec agent;
  std::vector<FreeParameter> free;
  const relata_stand_in* simplifier = nullptr;  // set in a stand-in
  int items = 2;                                // of the task that it was suited to
  bool frees_by_default = false;                // since none were named
};

// `named` is --free: exactly the parameters to fit, or the one word "none". Without it, those that are fitted by
// default, and those given a range. A value in a SPEC fixes its parameter, and each name must free one in some agent.
std::vector<Model> models_of(const std::vector<AgentSpec>& agents, const std::optional<Words>& named);

// The names that any of the models frees.
Words free_names(std::span<const Model> models);

// The agent with those estimates.
AgentSpec with_estimates(AgentSpec agent, const FitRow& row);

}  // namespace relata::fitting

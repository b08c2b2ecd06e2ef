#include "fitting/trials/trace_pulls.hpp"

#include "agent/response/traces.hpp"
#include "relata/adapter.hpp"

namespace relata::fitting {
namespace {

// The choice traces as an agent whose margin is their pull, so that they too are replayed in lanes.
template <class Real>
class TracesAgent {
 public:
  static constexpr sdk::About about{.name = "traces", .summary = ""};
  static constexpr std::array parameters{sdk::real("item", 0, 0, 0, ""), sdk::real("item_rate", 0, 0, 0, ""),
                                         sdk::real("pair", 0, 0, 0, ""), sdk::real("pair_rate", 0, 0, 0, ""),
                                         sdk::real("side", 0, 0, 0, ""), sdk::real("side_rate", 0, 0, 0, "")};

  explicit TracesAgent(const sdk::SetupOf<Real>& setup)
      : items_(setup.paired()),
        cues_(setup.cues()),
        traces_({{setup["item"], setup["item_rate"]},
                 {setup["pair"], setup["pair_rate"]},
                 {setup["side"], setup["side_rate"]}},
                items_.count(), cues_.count()) {}

  [[nodiscard]] Real margin(int left, int right, int cue) const {
    return traces_.pull(items_[left], items_[right], cues_[cue] + 1);
  }
  void learn(const sdk::Outcome& trial) { on_no_feedback(trial.left, trial.right, trial.chose_left, trial.cue); }
  void on_no_feedback(int left, int right, bool chose_left, int cue) {
    traces_.follow(items_[left], items_[right], cues_[cue] + 1, chose_left);
  }
  void on_watch(int /*left*/, int /*right*/, bool /*left_won*/) {}

 private:
  sdk::Numbering items_;
  sdk::Numbering cues_;
  ChoiceTraces<Real> traces_;
};

template <int Count>
void write_weighted(const auto& traces, const double* parameters, double* pulls) {
  sdk::in_registers<Count>(vector_width(), [&](auto width) {
    using Real = sdk::Lanes<Count, width>;
    const auto weight = [&](std::size_t kind) { return Real::load(parameters + 2 * kind * Count); };
    const Real of_item = weight(0), of_pair = weight(1), of_side = weight(2);
    double* pull = pulls;
    for (const auto& [item, pair, side] : traces) {
      (of_item * item + of_pair * pair + of_side * side).store(pull);
      pull += Count;
    }
  });
}

}  // namespace

bool TracePulls::apply_to(const Model& model) {
  using enum ResponseParameter;
  return model.may_use(stick_item) || model.may_use(stick_pair) || model.may_use(stick_side);
}

TracePulls::TracePulls(const Model& model, const Replay& replay) {
  static const Plugin plugin(sdk::plugin_of<TracesAgent>(), nullptr);
  script_.emplace(replay, plugin, CueUse::own);
  const std::size_t first = index_of(model.agent, ResponseParameter::stick_item);
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    if (model.frees(first + 2 * kind + 1)) return;
  }
  traces_.resize(replay.scored());
  std::vector<double> trace(traces_.size());
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    const std::size_t weight = first + 2 * kind;
    if (!model.may_use(weight)) continue;
    std::array<double, 2 * kinds> alone{};
    alone.at(2 * kind) = 1;
    alone.at(2 * kind + 1) = model.agent.values[weight + 1];
    script_->run({alone.data()}, trace.data());
    for (std::size_t trial = 0; trial < trace.size(); ++trial) traces_[trial].at(kind) = trace[trial];
  }
  script_.reset();
}

void TracePulls::write(const ParameterLanes& traces, double* pulls) const {
  if (script_) return script_->run(traces, pulls);
  if (traces.lanes == RELATA_MANY_LANES) return write_weighted<RELATA_MANY_LANES>(traces_, traces.values, pulls);
  if (traces.lanes == RELATA_FEW_LANES) return write_weighted<RELATA_FEW_LANES>(traces_, traces.values, pulls);
  for (const auto& [item, pair, side] : traces_)
    *pulls++ = traces.values[0] * item + traces.values[2] * pair + traces.values[4] * side;
}

}  // namespace relata::fitting

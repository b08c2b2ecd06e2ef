// Each agent takes traces by forward selection, with every subject's parameters its own. The agent that then fits best
// decides for all, so one that can only mimic a trace, as two learning rates can, does not hide it.
#include "fitting/trials/shown_traces.hpp"

#include <algorithm>

#include "fitting/trials/estimates.hpp"
#include "inference/rank.hpp"

namespace relata::fitting {
namespace {

using enum ResponseParameter;

// A fixed ladder, so that shards on unlike processors agree.
constexpr std::array trace_rates{0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7, 1.0};

// Its rate is the parameter after it.
std::size_t rate_index(const Model& model, ResponseParameter weight) { return index_of(model.agent, weight) + 1; }

bool is_settled(const Model& model, std::size_t index) { return model.agent.given[index] || model.frees(index); }

void free_weight(Model& model, ResponseParameter weight) {
  const std::size_t index = index_of(model.agent, weight);
  model.free.push_back(FreeParameter::as_declared(model.agent.parameters()[index], index));
}

// Spread through the study, so that each condition has its share.
std::vector<Replay> sample_of(const Records& records) {
  constexpr std::size_t most_records = 48;
  const std::size_t count = std::min(most_records, records.all.size());
  std::vector<Replay> sample;
  while (sample.size() < count) sample.push_back(records.all[sample.size() * records.all.size() / count].replay);
  return sample;
}

// One model, at the estimates of each record of the sample.
struct SampleFit {
  [[nodiscard]] double loss() const {
    double sum = 0;
    for (const auto& end : ends) sum += end.value;
    return sum;
  }
  // Half of AIC.
  [[nodiscard]] double cost() const { return loss() + static_cast<double>(model.dimensions() * ends.size()); }

  Model model;
  std::vector<inference::Minimum> ends;
  std::vector<ResponseParameter> taken;
};

class TraceSelection {
 public:
  explicit TraceSelection(const Records& records)
      : records_(records), sample_(sample_of(records)), draws_(std::min(records.plan.draws, 2)) {}

  [[nodiscard]] SampleFit select(Model model) const {
    mark_discontinuities(model, records_);
    SampleFit fit{model.stand_in().value_or(model)};
    fit.ends = parallel_map(std::ssize(sample_), [&](std::int64_t place) {
      return inference::Minimum{maximum_likelihood(fit.model, {&sample_[place], 1}, draws_)};
    });
    for (fit = refitted(fit);;) {
      std::optional<SampleFit> best;
      double most = inference::decisive_evidence;
      for (const auto weight : {stick_item, stick_pair, stick_side}) {
        if (!can_take(fit, weight)) continue;
        SampleFit tried = with_trace(fit, weight);
        if (const double gain = gain_of_latest(tried, fit); gain > most) std::tie(best, most) = std::pair(tried, gain);
      }
      if (!best) break;
      fit = *best;
      // One of these can stand for the other, and what it misses would go into the agent's own parameters.
      for (const auto weight : {stick_item, stick_pair}) {
        if (best->taken.back() != stick_side && can_take(fit, weight)) fit = with_trace(fit, weight);
      }
      for (const auto weight : std::vector(fit.taken)) fit = with_best_rate(fit, weight);
    }
    return fit;
  }

 private:
  [[nodiscard]] bool can_take(const SampleFit& fit, ResponseParameter weight) const {
    return !is_settled(fit.model, index_of(fit.model.agent, weight)) && (weight != stick_side || draws_ == sides_known);
  }

  [[nodiscard]] SampleFit refitted(SampleFit fit) const {
    fit.ends = parallel_map(std::ssize(sample_), [&](std::int64_t place) {
      Likelihood likelihood(fit.model, {&sample_[place], 1}, draws_);
      return inference::descend(likelihood.objective(), fit.ends[place].point,
                                {.first_step = 0.02, .last_step = 1e-3, .tolerance = 0.005});
    });
    return fit;
  }

  [[nodiscard]] SampleFit with_trace(SampleFit fit, ResponseParameter weight) const {
    free_weight(fit.model, weight);
    fit.taken.push_back(weight);
    for (auto& end : fit.ends) end.point.push_back(fit.model.free.back().box.position_of(0));
    return refitted(std::move(fit));
  }

  // By AIC, either with a weight for each record or with one for all. The second is Stouffer's sum of the signed roots
  // of the likelihood ratios, and finds a slight habit that most subjects share. It counts only repetition, since
  // fitting a short record leaves a slight alternation behind (Nickell 1981, doi 10.2307/1911408).
  static double gain_of_latest(const SampleFit& with, const SampleFit& without) {
    double roots = 0;
    for (std::size_t place = 0; place < with.ends.size(); ++place) {
      const double gain = std::max(0.0, without.ends[place].value - with.ends[place].value);
      roots += std::copysign(std::sqrt(2 * gain), with.model.free.back().box.value_at(with.ends[place].point.back()));
    }
    roots = std::max(roots, 0.0);
    return std::max(without.cost() - with.cost(), roots * roots / static_cast<double>(2 * with.ends.size()) - 1);
  }

  // It leaves the rate that it has only for one outside that rate's 95% interval.
  [[nodiscard]] SampleFit with_best_rate(const SampleFit& start, ResponseParameter weight) const {
    const std::size_t rate = rate_index(start.model, weight);
    if (is_settled(start.model, rate)) return start;
    const auto first = std::ranges::lower_bound(trace_rates, start.model.agent.values[rate]) - trace_rates.begin();
    for (const int direction : {1, -1}) {
      SampleFit fit = start;
      for (auto rung = first + direction; rung >= 0 && rung < std::ssize(trace_rates); rung += direction) {
        SampleFit tried = fit;
        tried.model.agent.values[rate] = trace_rates.at(rung);
        tried = refitted(std::move(tried));
        if (!(tried.loss() < fit.loss() - 0.5)) break;
        fit = std::move(tried);
      }
      if (2 * (start.loss() - fit.loss()) > inference::z_95 * inference::z_95) return fit;
    }
    return start;
  }

  const Records& records_;
  std::vector<Replay> sample_;
  int draws_;
};

bool names_traces(const Model& model) {
  return model.agent.given[index_of(model.agent, traces)] || model.may_use(traces);
}

bool asks_for_auto(const Model& model) { return names_traces(model) && !model.may_use(traces); }

}  // namespace

std::optional<ShownTraces> free_shown_traces(std::span<Model> models, const Records& records, bool are_free_named) {
  const bool is_default = !are_free_named && std::ranges::none_of(models, names_traces);
  const auto seeks = [&](const Model& model) { return is_default || asks_for_auto(model); };
  if (std::ranges::none_of(models, seeks)) return std::nullopt;

  const TraceSelection selection(records);
  std::optional<SampleFit> leader;
  for (const Model& model : models) {
    try {
      if (!seeks(model)) continue;
      SampleFit fit = selection.select(model);
      if (!leader || fit.cost() < leader->cost()) leader = std::move(fit);
    } catch (const AgentFailure&) {  // The fit itself will say on which subject.
    }
  }

  ShownTraces shown;
  for (const auto weight : leader ? leader->taken : std::vector<ResponseParameter>{}) {
    const double rate = leader->model.agent.values[rate_index(leader->model, weight)];
    shown[leader->model.agent.parameters()[index_of(leader->model.agent, weight)].name] = rate;
    for (Model& model : models) {
      if (!seeks(model) || is_settled(model, index_of(model.agent, weight))) continue;
      free_weight(model, weight);
      std::ranges::sort(model.free, {}, &FreeParameter::index);
      if (!is_settled(model, rate_index(model, weight))) model.agent.values[rate_index(model, weight)] = rate;
    }
  }
  return shown;
}

std::string traces_note(const ShownTraces& traces) {
  if (traces.empty()) return "The data shows no choice traces, so none was fitted.";
  Words each;
  for (const auto& [weight, rate] : traces) each.push_back(fmt::format("{} at a rate of {}", weight, rate));
  return fmt::format(
      "The data shows choice traces, so these were fitted too: {}. traces=off in a SPEC leaves them out.", join(each));
}

void refuse_automatic_traces(std::span<const Model> models, std::string_view work) {
  if (const auto model = std::ranges::find_if(models, asks_for_auto); model != models.end()) {
    throw BadInput("agent '{}': traces=auto is for a fit to trials, and this is {}; give traces=free or traces=off",
                   model->agent.label, work);
  }
}

}  // namespace relata::fitting

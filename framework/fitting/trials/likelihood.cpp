#include "fitting/trials/likelihood.hpp"

#include <algorithm>
#include <boost/align/aligned_allocator.hpp>
#include <cstring>
#include <numeric>

#include "fitting/trials/rule_fit.hpp"
#include "support/interrupt.hpp"

namespace relata::fitting {
namespace {

using inference::bad_point;

// Room that lasts until this thread asks for that purpose again. A hierarchy has too many likelihoods to give each its
// own.
enum class Scratch { margins, pulls, pairs };
double* scratch(Scratch purpose, std::size_t size) {
  thread_local std::array<std::vector<double, boost::alignment::aligned_allocator<double, 64>>, 3> rooms;
  auto& room = rooms.at(static_cast<std::size_t>(purpose));
  if (room.size() < size) room.resize(size);
  return room.data();
}

std::vector<double> margins_for_chosen(const Replay& replay, const AgentSpec& agent) {
  std::vector<double> margins;
  replay.walk(agent, [&](const Replay::Step& step, Learner& learner) {
    if (step.scored) margins.push_back((step.chose_left ? 1 : -1) * learner.margin(step.left, step.right));
    step.teach(learner);
  });
  return margins;
}

double or_bad(const auto& loss) {
  try {
    return loss();
  } catch (const AgentFailure&) {
    return bad_point;
  }
}

}  // namespace

std::vector<Replay> with_sides(const Replay& replay, int draws) {
  if (draws == sides_known) return {replay};
  std::vector<Replay> drawn;
  while (std::ssize(drawn) < draws) drawn.push_back(replay.with_sides_drawn(static_cast<int>(drawn.size())));
  return drawn;
}

int draws_needed(const Model& model, const Replay& replay, int draws) {
  if (draws == sides_known) return draws;
  const auto drawn = with_sides(replay, 2);
  const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-9 * (1 + std::abs(a)); };
  try {
    // A default may switch off the very part that learns by side, so the middle of the prior is tried too.
    for (const auto& agent :
         {model.at(model.default_point()), model.at(Point(model.dimensions()), Coordinates::standard)}) {
      if (!std::ranges::equal(margins_for_chosen(drawn[0], agent), margins_for_chosen(drawn[1], agent), same))
        return draws;
    }
  } catch (const AgentFailure&) {
    return draws;
  }
  return sides_known;
}

double loss_of(const AgentSpec& agent, const Replay& replay, int draws) {
  const Model model{agent, {}};
  return Likelihood(model, {&replay, 1}, draws).loss({});
}

Likelihood::Likelihood(const Model& model, std::span<const Replay> replays, int draws)
    : model_(model), values_(model.agent.values) {
  using enum ResponseParameter;
  constexpr std::size_t most_margins_in_many_lanes = 250'000;

  for (const Replay& replay : replays) {
    if (draws_ < draws) draws_ = draws_needed(model, replay, draws);
  }
  layers_ = std::max(1, 2 * draws_);
  const bool is_timed = model.may_use(response);
  if (!is_timed && layers_ == 1) {
    beta_axis_ = index_of(names_of(model.free), "beta");
    lapse_axis_ = index_of(names_of(model.free), "lapse");
  }

  for (const Replay& replay : replays) {
    Compiled& record = records_.emplace_back();
    if (draws_ == sides_known) record.scripts.emplace_back(replay, *model.agent.plugin, cue_use_of(model.agent));
    for (int draw = 0; draw < draws_; ++draw) {
      const Replay drawn = replay.with_sides_drawn(draw);
      record.scripts.emplace_back(drawn, *model.agent.plugin, cue_use_of(model.agent), Script::Orders::both);
      auto& swapped = record.swapped.emplace_back();
      for (const auto& step : drawn.steps()) {
        if (step.scored) swapped.push_back(step.swapped);
      }
    }
    if (TracePulls::apply_to(model)) record.traces.emplace(model, replay);
    for (const auto& step : replay.steps()) {
      if (step.scored) record.responses.add(step.chose_left);
      if (step.scored && is_timed) record.responses.add_time(step.rt);
    }
    trials_ += static_cast<std::int64_t>(replay.scored());
    if (replay.scored() * layers_ > most_margins_in_many_lanes) most_lanes_ = RELATA_FEW_LANES;
  }
}

// Gives each result to `take`, in order.
void Likelihood::for_each_record(const auto& make, const auto& take) {
  constexpr std::size_t worth_threads = 20'000;
  if (records_.size() > 1 && trials_ * layers_ >= worth_threads) {
    parallel_in_order(
        std::ssize(records_), [&](std::int64_t index) { return make(records_[index]); },
        [&](std::int64_t, const auto& result) { take(result); });
  } else {
    for (Compiled& record : records_) take(make(record));
  }
}

ParameterLanes Likelihood::from(ResponseParameter first, ParameterLanes parameters) const {
  parameters.values += index_of(model_.agent, first) * parameters.lanes;
  return parameters;
}

// The margins are for the record's left item. A draw of the sides has two layers of them.
void Likelihood::replay(const Compiled& record, const ParameterLanes& parameters, double* margins) const {
  if (draws_ == sides_known) return record.scripts.front().run(parameters, margins);
  const std::size_t lanes = parameters.lanes;
  const std::size_t layer = record.responses.padded() * lanes;
  double* const pairs = scratch(Scratch::pairs, 2 * layer);
  for (int draw = 0; draw < draws_; ++draw, margins += 2 * layer) {
    record.scripts[draw].run(parameters, pairs);
    std::size_t at = 0;
    for (const bool swapped : record.swapped[draw]) {
      const double* const as_recorded = pairs + 2 * at + (swapped ? lanes : 0);
      const double* const reversed = pairs + 2 * at + (swapped ? 0 : lanes);
      for (std::size_t lane = 0; lane < lanes; ++lane, ++at) {
        margins[at] = as_recorded[lane];
        margins[layer + at] = -reversed[lane];
      }
    }
  }
}

// It replays only what has changed.
void Likelihood::move_to(std::span<const double> point, Coordinates coordinates) {
  using enum ResponseParameter;
  model_.move(values_, point, coordinates);
  const auto differs = [&](std::size_t begin, std::size_t end) {
    return replayed_.empty() || std::memcmp(&values_[begin], &replayed_[begin], (end - begin) * sizeof(double)) != 0;
  };
  const bool learns_anew = differs(0, index_of(model_.agent, beta));
  const bool pulls_anew =
      records_.front().traces && differs(index_of(model_.agent, stick_item), index_of(model_.agent, response));
  if (!learns_anew && !pulls_anew) return;

  replayed_.clear();
  const auto update = [&](Compiled& record) {
    record.margins.resize(record.responses.padded() * layers_);
    record.pulls.resize(record.traces ? record.responses.padded() : 0);
    if (learns_anew) replay(record, {values_.data()}, record.margins.data());
    if (pulls_anew) record.traces->write(from(stick_item, {values_.data()}), record.pulls.data());
    return 0;
  };
  for_each_record(update, [](int) {});
  replayed_ = values_;
}

Predictors Likelihood::predictors_of(const Compiled& record) const {
  return {record.margins.data(), record.traces ? record.pulls.data() : nullptr, layers_};
}

std::vector<double> Likelihood::record_losses(std::span<const double> point, Coordinates coordinates) {
  move_to(point, coordinates);
  const auto loss_of_record = [&](const Compiled& record) {
    double loss = 0;
    add_losses(record.responses, predictors_of(record), from(ResponseParameter::beta, {values_.data()}), &loss);
    if (!std::isfinite(loss)) throw Diverged("it diverged; try a smaller rate");
    return loss;
  };
  std::vector<double> losses;
  for_each_record(loss_of_record, [&](double loss) { losses.push_back(loss); });
  return losses;
}

double Likelihood::loss(std::span<const double> point) {
  const auto losses = record_losses(point);
  return std::reduce(losses.begin(), losses.end());
}

std::vector<double> Likelihood::interleaved_losses(std::span<const double> point, Coordinates coordinates,
                                                   std::size_t count) {
  move_to(point, coordinates);
  std::vector<double> losses(count);
  for (const Compiled& record : records_) {
    for (std::size_t part = 0; part < count; ++part) {
      add_losses(record.responses.only_part(part, count), predictors_of(record),
                 from(ResponseParameter::beta, {values_.data()}), &losses[part]);
    }
  }
  return losses;
}

void Likelihood::add_batch(std::span<const Point> points, Coordinates coordinates, std::vector<double>& found) {
  const std::size_t lanes = points.size() > RELATA_FEW_LANES ? RELATA_MANY_LANES : RELATA_FEW_LANES;
  const auto table = std::make_unique_for_overwrite<double[]>(values_.size() * lanes);
  for (std::size_t lane = 0; lane < points.size(); ++lane) {
    model_.move(values_, points[lane], coordinates);
    for (std::size_t index = 0; index < values_.size() && lane == 0; ++index) {
      for (std::size_t first = 0; first < lanes; first += RELATA_FEW_LANES)
        std::fill_n(&table[index * lanes + first], RELATA_FEW_LANES, values_[index]);
    }
    const auto set = [&](std::size_t index) { table[index * lanes + lane] = values_[index]; };
    for (const auto& parameter : model_.free) set(parameter.index);
    for (std::size_t index = 0; model_.simplifier != nullptr && index < values_.size(); ++index) set(index);
  }
  const ParameterLanes parameters{table.get(), lanes, points.size()};

  using Losses = std::array<double, RELATA_MANY_LANES>;
  const auto losses_of_record = [&](const Compiled& record) {
    double* const margins = scratch(Scratch::margins, record.responses.padded() * layers_ * lanes);
    double* const pulls = record.traces ? scratch(Scratch::pulls, record.responses.padded() * lanes) : nullptr;
    replay(record, parameters, margins);
    if (record.traces) record.traces->write(from(ResponseParameter::stick_item, parameters), pulls);
    Losses losses{};
    add_losses(record.responses, {margins, pulls, layers_}, from(ResponseParameter::beta, parameters), losses.data());
    return losses;
  };
  Losses sums{};
  for_each_record(losses_of_record,
                  [&](const Losses& losses) { std::ranges::transform(sums, losses, sums.begin(), std::plus()); });
  for (const double sum : std::span(sums).first(points.size())) found.push_back(std::isfinite(sum) ? sum : bad_point);
}

std::vector<double> Likelihood::losses(std::span<const Point> points, Coordinates coordinates) {
  std::vector<double> found;
  found.reserve(points.size());
  while (found.size() < points.size()) {
    throw_if_interrupted();
    const auto batch = points.subspan(found.size(), std::min(most_lanes_, points.size() - found.size()));
    try {
      if (batch.size() > 1) {
        add_batch(batch, coordinates, found);
        continue;
      }
    } catch (const AgentFailure&) {  // It does not say at which point, so each is tried alone.
    }
    for (const Point& point : batch) {
      found.push_back(or_bad([&] {
        const auto losses = record_losses(point, coordinates);
        return std::reduce(losses.begin(), losses.end());
      }));
    }
  }
  return found;
}

double Likelihood::solve(Point& point, std::optional<std::size_t> held, bool is_warm) {
  const bool moves_beta = beta_axis_ && beta_axis_ != held;
  const bool moves_lapse = lapse_axis_ && lapse_axis_ != held;
  if (!moves_beta && !moves_lapse) return loss(point);

  move_to(point, Coordinates::positions);
  const double* const given = from(ResponseParameter::beta, {values_.data()}).values;
  ChoiceRule rule{given[0], given[1], given[2]};
  // At a lapse of 1 or a beta of 0, the other has no gradient to follow.
  const bool starts_afresh = !is_warm || rule.lapse > 0.95 || (rule.beta == 0 && moves_lapse);
  if (moves_beta && starts_afresh) {
    double squares = 0;
    for (const Compiled& record : records_)
      squares += std::transform_reduce(record.margins.begin(), record.margins.end(), record.margins.begin(), 0.0);
    rule.beta = 1.5 / std::sqrt(squares / static_cast<double>(trials_) + 1e-300);
  }
  if (moves_lapse && starts_afresh) rule.lapse = 0.05;

  const auto derivatives = [&](const ChoiceRule& tried) {
    RuleDerivatives sum;
    for_each_record(
        [&](const Compiled& record) { return rule_derivatives(tried, record.responses, predictors_of(record)); },
        [&](const RuleDerivatives& each) { sum += each; });
    return sum;
  };
  const Interval betas = moves_beta ? model_.free[*beta_axis_].box.range : Interval{rule.beta, rule.beta};
  const Interval lapses = moves_lapse ? model_.free[*lapse_axis_].box.range : Interval{rule.lapse, rule.lapse};
  // A few steep choices among many guesses can be a second well.
  ChoiceRule steep{20 * rule.beta, 0.5, rule.bias};
  double least = fit_rule(rule, {betas, lapses, trials_, least_loss_}, derivatives);
  if (starts_afresh && moves_beta && moves_lapse) {
    const double other = fit_rule(steep, {betas, lapses, trials_, std::min(least, least_loss_)}, derivatives);
    if (other < least) std::tie(rule, least) = std::pair(steep, other);
  }
  least_loss_ = std::min(least_loss_, least);
  if (moves_beta) point[*beta_axis_] = model_.free[*beta_axis_].box.position_of(rule.beta);
  if (moves_lapse) point[*lapse_axis_] = model_.free[*lapse_axis_].box.position_of(rule.lapse);
  return least;
}

inference::Objective Likelihood::objective() {
  using Axis = inference::Objective::Axis;
  inference::Objective objective{.losses = [this](std::span<const Point> points) { return losses(points); }};
  for (const auto& parameter : model_.free)
    objective.axes.push_back(parameter.is_discontinuous ? Axis::discontinuous : Axis::smooth);
  if (!beta_axis_ && !lapse_axis_) return objective;

  // The loss is convex in lapse, and without lapses in beta too.
  if (lapse_axis_) objective.axes[*lapse_axis_] = Axis::convex;
  if (beta_axis_) objective.axes[*beta_axis_] = model_.may_use(ResponseParameter::lapse) ? Axis::solved : Axis::convex;
  objective.solve = [this](Point& point, std::optional<std::size_t> held, bool is_warm) {
    return or_bad([&] { return solve(point, held, is_warm); });
  };
  return objective;
}

}  // namespace relata::fitting

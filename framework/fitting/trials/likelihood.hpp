// How well one set of parameters explains the responses of one record, or of several.
//
//   Likelihood likelihood(model, replays, sides_known);
//   const double nll = likelihood.loss(model.default_point());
//
// Where a record has lost its sides, they are marginalised. Copies of the agent each learn with sides drawn at random,
// and a trial's probability is the mean over those copies and over both ways in which that trial could have been shown.
// The draws do not depend on the parameters, so the likelihood stays smooth.
#pragma once

#include "fitting/model.hpp"
#include "fitting/trials/loss.hpp"
#include "fitting/trials/trace_pulls.hpp"

namespace relata::fitting {

// How many times to draw sides that a record has lost.
inline constexpr int sides_known = 0;
inline constexpr int usual_draws = 8;

// The record itself if its sides are known, or else its draws.
std::vector<Replay> with_sides(const Replay& replay, int draws);

// `draws`, or `sides_known` if the model's margins for the items chosen are the same however the sides fall.
int draws_needed(const Model& model, const Replay& replay, int draws);

// Of an agent with nothing free. Throws if the agent fails.
double loss_of(const AgentSpec& agent, const Replay& replay, int draws);

// Every loss is a negative log-likelihood. It keeps the latest margins, so use it from one thread at a time.
class Likelihood {
 public:
  // `model` must outlive it.
  Likelihood(const Model& model, std::span<const Replay> replays, int draws);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::int64_t trials() const { return trials_; }

  // These throw if the agent fails.
  double loss(std::span<const double> point);
  std::vector<double> record_losses(std::span<const double> point, Coordinates coordinates = Coordinates::positions);

  // The loss of each of that many interleaved parts of the trials.
  std::vector<double> interleaved_losses(std::span<const double> point, Coordinates coordinates, std::size_t count);

  // Far faster for each point, and gives bad_point where the agent fails.
  std::vector<double> losses(std::span<const Point> points, Coordinates coordinates = Coordinates::positions);

  // Over the boxes. Where it can, it solves for beta and lapse, which change no margin. Keeps this by reference.
  inference::Objective objective();

 private:
  struct Compiled {
    Responses responses;
    std::vector<Script> scripts;             // one for each draw of the sides
    std::vector<std::vector<bool>> swapped;  // for each draw and scored trial
    std::optional<TracePulls> traces;

    // At the latest single point.
    std::vector<double> margins;
    std::vector<double> pulls;
  };

  void for_each_record(const auto& make, const auto& take);
  void replay(const Compiled& record, const ParameterLanes& parameters, double* margins) const;
  void move_to(std::span<const double> point, Coordinates coordinates);
  [[nodiscard]] Predictors predictors_of(const Compiled& record) const;
  [[nodiscard]] ParameterLanes from(ResponseParameter first, ParameterLanes parameters) const;
  void add_batch(std::span<const Point> points, Coordinates coordinates, std::vector<double>& found);
  double solve(Point& point, std::optional<std::size_t> held, bool is_warm);

  const Model& model_;
  int draws_ = sides_known;
  std::size_t layers_ = 1;
  std::int64_t trials_ = 0;
  std::size_t most_lanes_ = RELATA_MANY_LANES;
  std::vector<Compiled> records_;

  std::vector<double> values_;    // of all the agent's parameters
  std::vector<double> replayed_;  // those that the records' margins and pulls belong to
  std::optional<std::size_t> beta_axis_;
  std::optional<std::size_t> lapse_axis_;
  double least_loss_ = inference::bad_point;
};

}  // namespace relata::fitting

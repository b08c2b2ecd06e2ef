// How well one set of parameters explains the choices of one subject, or of several.
#pragma once

#include <span>
#include <vector>

#include "engine/replay.hpp"
#include "fitting/free_parameters.hpp"
#include "fitting/optimizer.hpp"

namespace relata {

// How many times to draw sides that a record has lost.
inline constexpr int sides_known = 0;

// The record itself if its sides are known, or else its draws.
std::vector<Replay> with_sides(const Replay& replay, int draws);

// `draws`, or 1 if the model's margins for the items chosen are the same however the sides fall.
int draws_needed(const Model& model, const Replay& replay, int draws);

// Every loss is a negative log-likelihood, averaged over the draws of lost sides. An agent that fails throws.
// It keeps the latest margins, so use it from one thread at a time.
class Likelihood {
 public:
  // `model` must outlive it.
  Likelihood(const Model& model, std::span<const Replay> subjects, int draws);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::int64_t trials() const { return std::ssize(margins_) / draws_; }

  double loss(std::span<const double> point);

  // The axis of beta, if that is free and there are no lapses. Its best value then costs no replay and no search.
  [[nodiscard]] std::optional<std::size_t> beta_axis() const { return beta_axis_; }
  double loss_at_best_beta(Point& point);

  // The standard deviation of the loss over draws. Missing if there is only one, and 0 if it is only rounding.
  double spread(std::span<const double> point);

 private:
  void move_to(std::span<const double> point);

  const Model& model_;
  AgentSpec agent_;
  std::optional<std::size_t> beta_axis_;
  double latest_beta_;
  double least_loss_ = bad_point;
  int draws_ = 1;
  std::vector<Replay> replays_;  // draw by draw
  std::vector<std::size_t> offsets_;
  std::vector<double> sides_;
  std::vector<double> margins_;
  std::optional<Point> replayed_;  // the point that the margins belong to
};

}  // namespace relata

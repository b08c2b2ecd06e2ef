// The draws of Markov chains, in bounded memory.
#pragma once

#include <vector>

#include "inference/diagnostics.hpp"
#include "inference/population.hpp"
#include "support/checkpoint.hpp"

namespace relata::inference {

inline constexpr std::size_t chain_count = 4;

// Where each of the population's own quantities lies in a draw.
class Layout {
 public:
  explicit Layout(const Population& population)
      : dimensions(population.dimensions()),
        groups(population.groups()),
        has_tau(population.subjects() < population.records()),
        size(slope(population.slopes.size())) {}

  [[nodiscard]] static std::size_t mu(std::size_t axis) { return axis; }
  [[nodiscard]] std::size_t log_sigma(std::size_t axis, std::size_t group = 0) const {
    return (1 + group) * dimensions + axis;
  }
  [[nodiscard]] std::size_t log_tau(std::size_t axis) const { return (1 + groups) * dimensions + axis; }
  [[nodiscard]] std::size_t slope(std::size_t index) const { return (groups + (has_tau ? 2 : 1)) * dimensions + index; }

  [[nodiscard]] bool is_log_sigma(std::size_t index) const { return index >= log_sigma(0) && index < log_tau(0); }

  std::size_t dimensions;
  std::size_t groups;
  bool has_tau;
  std::size_t size;
};

// Keeps every round at first. Whenever it holds twice `least` rounds it drops every other one, and takes half as many.
class Draws {
 public:
  Draws(std::size_t quantities, std::size_t least) : width_(quantities * chain_count), least_(least) {}

  // `round` has each chain's value of the first quantity, then of the second, and so on.
  void offer(std::span<const float> round);

  void pass_through(Snapshot& state) { state(offered_, stride_, values_); }

  [[nodiscard]] std::size_t quantities() const { return width_ / chain_count; }
  // For each chain. It is even, so that chains can be split.
  [[nodiscard]] std::size_t length() const { return values_.size() / width_ / 2 * 2; }
  // Chain after chain.
  [[nodiscard]] std::vector<float> of(std::size_t quantity) const;
  // Of each quantity.
  [[nodiscard]] std::vector<Convergence> convergence() const;

 private:
  std::size_t width_;
  std::size_t least_;
  std::size_t offered_ = 0;
  std::size_t stride_ = 1;
  std::vector<float> values_;
};

}  // namespace relata::inference

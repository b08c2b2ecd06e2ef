#include "fitting/trials/guessing.hpp"

#include <algorithm>
#include <numbers>

namespace relata::fitting {

bool Guessing::applies_to(const Model& model) {
  return model.frees(index_of(model.agent, ResponseParameter::lapse)) && !model.may_use(ResponseParameter::response);
}

Guessing::Guessing(const Record& record)
    : log_joint_(std::log(prior_chance) - std::numbers::ln2 * static_cast<double>(record.replay.scored())) {}

// A point at which the agent fails stays bad, since it may become an estimate.
double Guessing::mixed_loss(double loss) const {
  if (loss == inference::bad_point) return loss;
  const double trying = std::log(1 - prior_chance) - loss;
  return -std::max(trying, log_joint_) - std::log1p(std::exp(-std::abs(trying - log_joint_)));
}

double Guessing::posterior_chance(double loss) const { return std::exp(log_joint_ + mixed_loss(loss)); }

}  // namespace relata::fitting

#include "inference/mcmc/subject_chains.hpp"

#include <algorithm>

namespace relata::inference::mcmc {
namespace {

constexpr double leap_degrees = 10;  // of the t distribution that scores are proposed from
// A surrogate learns from points whose loss is at most this far above a chain's own.
constexpr float plausible_rise = 3;
constexpr double plausible_per_round = 6;  // about
constexpr double leap_share = 0.55;
constexpr float forgetting = 0.01;         // of running means
constexpr double apt_frame = 0.5;          // has that share of its draws taken
constexpr std::size_t thorough_tries = 4;  // which, replayed together, cost about as much as two

PerChain log_t(const Vector& scores) {
  PerChain squares{};
  for (const PerChain score : scores) squares += score * score;
  return log(1 + squares / static_cast<float>(leap_degrees)) *
         static_cast<float>(-(leap_degrees + static_cast<double>(scores.size())) / 2);
}

}  // namespace

SubjectChains::SubjectChains(const Population& population, const std::vector<std::size_t>& records,
                             std::span<const std::vector<ImportanceSampler::Draw>> plausible, const Point& centre)
    : dimensions_(population.dimensions()),
      random_(population.seed, records.front(), "subject"),
      frame_(records, dimensions_),
      ensemble_(records, dimensions_),
      jumps_(records.size() * dimensions_),
      tried_losses_(records.size()),
      roughness_(Layout(population).size) {
  for (std::size_t place = 0; place < records.size(); ++place) {
    losses_of_.push_back(population.losses_of(records[place]));
    const auto& draws = plausible[place];
    Surrogate& surrogate = surrogates_.emplace_back(dimensions_);
    for (const auto& [logits, loss] : draws) surrogate.add(logits, loss);
    std::array<const ImportanceSampler::Draw*, chain_count> starts{};
    losses_.emplace_back();
    for (std::size_t chain = 0; chain < chain_count; ++chain) {
      starts[chain] = &draws[random_.below(draws.size())];
      losses_.back()[chain] = starts[chain]->loss;
    }
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
      logits_.push_back(each([&](std::size_t chain) { return starts[chain]->point[axis]; }));
      double& usual = usual_.emplace_back(-centre[axis]);
      for (const auto& draw : draws) usual += draw.point[axis] / static_cast<double>(draws.size());
    }
  }
  scores_ = tried_scores_ = kept_.logits = carried_.logits = logits_;
  tried_.assign(thorough_tries, logits_);
}

void SubjectChains::adapt(const std::vector<int>& powers, std::int64_t memory) {
  memory_ = memory;
  std::vector<Quadratic> quadratics;
  quadratics.reserve(surrogates_.size());
  for (const auto& surrogate : surrogates_) quadratics.push_back(surrogate.fit(powers));
  frame_.shape(quadratics, powers, usual_);
  jumps_.adapt();
}

// The first so many of `tried_`.
void SubjectChains::replay(std::size_t places) {
  thread_local std::vector<Point> room;
  if (room.size() < places * chain_count) room.resize(places * chain_count);
  const auto points = std::span(room).first(places * chain_count);
  // Only some points are kept, so that they span the rounds to be remembered.
  const bool learning = warming_up_ && places == 1 &&
                        random_.uniform() * plausible_per_round * static_cast<double>(memory_) <
                            static_cast<double>(surrogates_[0].capacity());
  gains_.assign(places, PerChain{});
  for (std::size_t record = 0; record < losses_of_.size(); ++record) {
    for (std::size_t point = 0; point < points.size(); ++point) {
      points[point].resize(dimensions_);
      for (std::size_t axis = 0; axis < dimensions_; ++axis)
        points[point][axis] = tried_[point / chain_count][record * dimensions_ + axis][point % chain_count];
    }
    const auto& losses = tried_losses_[record] = losses_of_[record](points);
    for (std::size_t point = 0; point < points.size(); ++point) {
      const auto gain = static_cast<float>(losses_[record][point % chain_count] - losses[point]);
      gains_[point / chain_count][point % chain_count] += gain;
      if (learning && gain > -plausible_rise) surrogates_[record].add(points[point], losses[point]);
    }
  }
}

PerChain SubjectChains::gain_at(const Vector& logits) {
  tried_.front() = logits;
  replay(1);
  return gains_.front();
}

// To one of the places that were last replayed.
void SubjectChains::move(Mask where, std::size_t place) {
  take(where, tried_[place], logits_);
  for (std::size_t record = 0; record < losses_.size(); ++record) {
    for (std::size_t chain = 0; chain < chain_count; ++chain) {
      if (where[chain] != 0) losses_[record][chain] = tried_losses_[record][place * chain_count + chain];
    }
  }
}

// Independent proposals do not depend on where the chain is, so they can all be replayed before any is judged.
void SubjectChains::leap(const PopulationPrior& prior, std::size_t tries) {
  frame_.locate_on_prior(prior);
  frame_.to_scores(logits_, scores_);
  if (warming_up_) jumps_.remember(scores_);
  PerChain own = jumps_.log_ratio(scores_);
  Vector log_weights(tries);
  for (std::size_t place = 0; place < tries; ++place) {
    jumps_.propose(tried_scores_, random_);
    frame_.to_logits(tried_scores_, tried_[place]);
    log_weights[place] = jumps_.log_ratio(tried_scores_);
  }
  replay(tries);
  for (std::size_t place = 0; place < tries; ++place) {
    const PerChain log_weight = log_weights[place] + gains_[place];
    const Mask taken = accept(log_weight - own, random_);
    move(taken, place);
    own = taken ? log_weight : own;
  }
}

void SubjectChains::advance(const PopulationPrior& prior, bool is_slow) {
  const bool is_thorough = is_slow && frame_taken_ < apt_frame;
  Vector& tried = carried_.logits;
  const auto consider = [&](PerChain log_proposal_ratio) {
    frame_.to_logits(tried_scores_, tried);
    const PerChain log_prior_ratio = frame_.log_prior(prior, tried) - frame_.log_prior(prior, logits_);
    const Mask taken = accept(gain_at(tried) + log_prior_ratio + log_proposal_ratio, random_);
    move(taken);
    take(taken, tried_scores_, scores_);
    return taken;
  };

  const bool leaps = random_.uniform() < leap_share;
  if (leaps || is_thorough) leap(prior, is_thorough ? thorough_tries : 1);

  Frame::locate(std::array{&frame_}, prior);
  frame_.to_scores(logits_, scores_);
  const PerChain stretch = sqrt(each([&](std::size_t) { return leap_degrees / chi_squared(random_, leap_degrees); }));
  for (PerChain& score : tried_scores_) score = stretch * normal(random_);
  const Mask drawn = consider(log_t(scores_) - log_t(tried_scores_));
  if (warming_up_) frame_taken_ += forgetting * (share(drawn) - frame_taken_);
  if (!leaps) {
    for (std::size_t index = 0; index < scores_.size(); ++index) {
      tried_scores_[index] = scores_[index] + static_cast<float>(stride_) * normal(random_);
    }
    const Mask taken = consider(PerChain{});
    if (warming_up_) tune(stride_, taken, 0.3, 0.2);
  }

  for (std::size_t index = 0; warming_up_ && index < usual_.size(); ++index) {
    for (std::size_t chain = 0; chain < chain_count; ++chain)
      usual_[index] += (logits_[index][chain] - frame_.prior_mean()[index][chain] - usual_[index]) /
                       static_cast<double>(memory_ * chain_count);
  }
  kept_.logits = logits_;
  score(prior, kept_);
  log_surrogate_ = kept_.log_surrogate;
}

void SubjectChains::score(const PopulationPrior& prior, Place& place) {
  place.log_surrogate = frame_.log_surrogate(place.logits);
  place.log_density = place.log_surrogate + frame_.log_prior(prior, place.logits) + frame_.log_jacobian();
}

PerChain SubjectChains::carry(std::span<SubjectChains> subjects, const PopulationPrior& prior) {
  constexpr std::size_t together = 8;
  PerChain gain{};
  for (std::size_t first = 0; first < subjects.size(); first += together) {
    const auto some = subjects.subspan(first, std::min(together, subjects.size() - first));
    std::array<Frame*, together> frames{};
    std::ranges::transform(some, frames.begin(), [](SubjectChains& subject) { return &subject.frame_; });
    Frame::locate(std::span(frames).first(some.size()), prior);
    for (auto& subject : some) subject.frame_.to_logits(subject.scores_, subject.carried_.logits);
    for (auto& subject : some) subject.score(prior, subject.carried_);
    for (auto& subject : some) gain += subject.carried_.log_density - subject.kept_.log_density;
  }
  return gain;
}

void SubjectChains::keep(Mask where) {
  take(where, carried_.logits, kept_.logits);
  kept_.log_surrogate = where ? carried_.log_surrogate : kept_.log_surrogate;
  kept_.log_density = where ? carried_.log_density : kept_.log_density;
}

PerChain SubjectChains::surprise() {
  is_carried_ = true;
  return gain_at(kept_.logits) - (kept_.log_surrogate - log_surrogate_);
}

void SubjectChains::commit(Mask where) {
  if (is_carried_) move(where);
}

PerChain SubjectChains::shift(const PopulationPrior& from, const PopulationPrior& to, std::size_t quantity,
                              Centring centring) {
  const bool may_stay = centring == Centring::partial;
  frame_.locate_on_prior(from);
  frame_.to_scores(logits_, scores_);
  const PerChain before = frame_.log_prior(from, logits_);
  frame_.locate_on_prior(to);
  const PerChain staying = frame_.log_prior(to, logits_) - before;
  is_carried_ = !may_stay || roughness_[quantity] < 0;
  if (!is_carried_ && !warming_up_) return staying;

  frame_.to_logits(scores_, carried_.logits);
  const PerChain carried = gain_at(carried_.logits);
  const auto squares = [](PerChain gain) { return static_cast<float>(total(clamp(gain, 3) * clamp(gain, 3))); };
  if (warming_up_ && may_stay)
    roughness_[quantity] += forgetting * (squares(carried) - squares(staying) - roughness_[quantity]);
  return is_carried_ ? carried : staying;
}

void SubjectChains::spread_along(std::size_t axis, const PopulationPrior& anchor) {
  ensemble_.spread(anchor, logits_, axis);
  tried_.resize(Ensemble::size);
  for (std::size_t place = 0; place < Ensemble::size; ++place) {
    tried_[place] = logits_;
    for (auto row = axis; row < logits_.size(); row += dimensions_) tried_[place][row] += ensemble_.shifts()[place];
  }
  replay(Ensemble::size);
  ensemble_.weigh(gains_);
}

void SubjectChains::gather(const PopulationPrior& prior) {
  const auto picks = ensemble_.pick(prior, random_);
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    Mask only{};
    only[chain] = -1;
    move(only, picks[chain]);
  }
}

}  // namespace relata::inference::mcmc

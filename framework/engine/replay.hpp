// Taking an agent through the trials that a subject met, with that subject's choices and rewards.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "agent/learner.hpp"
#include "record/trial.hpp"

namespace relata {

// When learning restarts. A new list restarts it under all but `never`.
enum class Reset { list, phase, session, never };

struct ReplayPlan {
  Reset reset = Reset::list;
  Words learned;  // the phases that are replayed at all; none means all
  Words scored;   // those of them whose choices count; none means all
};

class Replay {
 public:
  struct Step {
    Item left;  // as the learner numbers them
    Item right;
    std::uint32_t trial : 29;  // its place among the subject's trials
    bool chose_left : 1;
    bool scored : 1;   // Missed trials and correction trials never are.
    bool swapped : 1;  // whether the sides are the reverse of the record's
    double reward;     // missing if there is nothing to learn from

    void teach(Learner& learner) const {
      if (!std::isnan(reward)) learner.learn(left, right, chose_left, reward);
    }
  };

  // The steps from one restart to the next.
  struct Life {
    std::size_t end;
    int items;
  };

  // `seed` and `subject` address the agent's randomness, as in a simulation.
  Replay(const Design& design, const ReplayPlan& plan, std::span<const Trial> trials, std::uint64_t seed,
         std::uint64_t subject);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<Life>& lives() const { return lives_; }
  [[nodiscard]] std::size_t scored() const { return scored_; }

  // For records that have lost their sides: each trial's are drawn anew, so that they say nothing of the answer.
  [[nodiscard]] Replay with_sides_drawn(int draw) const;

  // Ends after that many scored trials, or after the last.
  [[nodiscard]] Replay first(std::size_t scored) const;

  // Calls visit(step, learner) in turn, with a new learner after each restart. It is for `visit` to teach.
  template <class Visit>
  void walk(const AgentSpec& agent, Visit visit) const {
    std::size_t begin = 0;
    for (const auto& [end, items] : lives_) {
      Learner learner(agent, items, seed_, subject_);
      for (const Step& step : std::span(steps_).subspan(begin, end - begin)) visit(step, learner);
      begin = end;
    }
  }

  // The margin for the left item, before each scored trial.
  void margins(const AgentSpec& agent, std::span<double> out) const;

 private:
  Replay(std::uint64_t seed, std::uint64_t subject) : seed_(seed), subject_(subject) {}
  void end_life();

  std::vector<Step> steps_;
  std::vector<Life> lives_;
  std::size_t scored_ = 0;
  std::uint64_t seed_;
  std::uint64_t subject_;
};

}  // namespace relata

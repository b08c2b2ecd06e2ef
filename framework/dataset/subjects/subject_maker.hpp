// From one subject's rows to the same kind of record that a simulated subject leaves.
#pragma once

#include "dataset/items/answer_key.hpp"
#include "dataset/subjects/payoff.hpp"
#include "record/subject.hpp"

namespace relata {

class SubjectMaker {
 public:
  // Looks over all rows to settle what they mean, and adds to the intake's notes whatever it had to assume.
  SubjectMaker(Intake& intake, const Recipe& recipe, const std::string& name, std::uint64_t seed);

  // Trials are not yet tallied.
  [[nodiscard]] Subject make(const std::vector<LabRow>& rows) const;

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const AnswerKey* key() const { return key_ ? &*key_ : nullptr; }  // null for a table by distance

 private:
  void lay_out_segments(const std::vector<std::uint32_t>& settings);
  void survey_trials();
  void survey_summary();
  [[nodiscard]] Trial trial_of(const LabRow& row) const;
  [[nodiscard]] Tally summary_of(const std::vector<LabRow>& rows) const;

  Intake& intake_;
  std::uint64_t seed_;
  Design design_;
  std::vector<std::uint16_t> segment_of_setting_;
  std::optional<AnswerKey> key_;
  Payoff payoff_;
  bool blank_rt_is_missed_ = false;
  double full_accuracy_ = 1;
};

}  // namespace relata

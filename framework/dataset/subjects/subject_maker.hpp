// From one subject's rows to the same kind of record that a simulated subject leaves.
#pragma once

#include <memory>

#include "dataset/subjects/layout.hpp"
#include "record/subject.hpp"

namespace relata {

class SubjectMaker {
 public:
  explicit SubjectMaker(const Intake& intake) : intake_(intake) {}
  SubjectMaker(const SubjectMaker&) = delete;
  SubjectMaker& operator=(const SubjectMaker&) = delete;
  virtual ~SubjectMaker() = default;

  // With trials that are not yet tallied, or with a summary's tally.
  [[nodiscard]] Subject make(const std::vector<LabRow>& rows) const;

 protected:
  const Intake& intake_;

 private:
  virtual void fill(Subject& subject, const std::vector<LabRow>& rows) const = 0;
};

// Each looks over all rows to settle what they mean, and adds to the intake's notes whatever it had to assume.
std::unique_ptr<SubjectMaker> trial_maker(Intake& intake, Layout& layout, const Recipe& recipe, std::uint64_t seed);
std::unique_ptr<SubjectMaker> summary_maker(Intake& intake, Layout& layout);

}  // namespace relata

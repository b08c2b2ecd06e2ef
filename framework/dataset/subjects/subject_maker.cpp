#include "dataset/subjects/subject_maker.hpp"

namespace relata {

Subject SubjectMaker::make(const std::vector<LabRow>& rows) const {
  const Intake::Person& person = intake_.subjects[rows.front().subject];
  Subject made{.name = intake_.labels[Field::subject].names[person.label],
               .condition = intake_.labels[Field::condition].names[person.condition]};
  if (intake_.agents.size() > 1) {
    const std::string& agent = intake_.agents[person.agent];
    made.name = agent + "/" + made.name;
    made.condition = made.condition.empty() ? agent : agent + "/" + made.condition;
  }
  fill(made, rows);
  return made;
}

}  // namespace relata

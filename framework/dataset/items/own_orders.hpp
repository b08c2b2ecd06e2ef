// Studies that give each subject their own order of the items.
#pragma once

#include "dataset/rows/intake.hpp"

namespace relata {

// Replaces each item by its rank, as a letter, in the order that the rows of its subject and list show.
// Refuses rows that do not fix that order.
void rank_within_subjects(Intake& intake);

}  // namespace relata

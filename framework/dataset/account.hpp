// What an import understood, told to the user.
#pragma once

#include "dataset/subjects/layout.hpp"
#include "dataset/subjects/totals.hpp"
#include "support/table.hpp"

namespace relata {

Table overview_of(const Intake& intake, const Layout& layout, const Totals& totals);
Table table_of_columns(const Columns& columns);
Words lines_left_out(const Intake& intake);

}  // namespace relata

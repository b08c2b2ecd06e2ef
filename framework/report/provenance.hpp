// What every page says of where its numbers came from.
#pragma once

#include "analysis/sources.hpp"
#include "report/page.hpp"

namespace relata {

// "NAME, compared with DATA"
std::string title_for(const Run& run, const std::optional<Data>& data);

// Starts the page's last section with the command, the date, the version and the seed.
void add_provenance(Page& page, const Run& run);

}  // namespace relata

#include "report/provenance.hpp"

#include <fmt/format.h>

namespace relata {

std::string title_for(const Run& run, const std::optional<Data>& data) {
  return run.name + (data ? ", compared with " + data->summary.agent : "");
}

void add_provenance(Page& page, const Run& run) {
  page.heading("How to repeat this");
  page.code(run.command);
  page.paragraph(fmt::format(
      "Made on {} by relata {}{}.", run.started.substr(0, run.started.find('T')), run.version,
      run.is_import() ? "" : fmt::format(" with the seed {} and {} vector instructions", run.seed, run.simd)));
}

}  // namespace relata

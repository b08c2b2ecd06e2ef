#include "cli/run_view.hpp"
#include "report/grade_report.hpp"

namespace relata::cli {
namespace {

constexpr std::int64_t max_graded_subjects = 1'000'000;

void grade(Call& call) {
  const auto agents = call.agents();
  Battery battery = load_battery(call.texts("battery"));
  if (call.has("only")) battery = select_phenomena(std::move(battery), call.comma_separated("only"));
  const auto subjects = call.integer("subjects", fewest_graded_subjects, max_graded_subjects);
  const auto report = call.has("report") ? std::optional(call.output_path("report")) : std::nullopt;

  const Grading grading =
      grade_agents(agents, std::move(battery), subjects, call.seed(), call.console.progress("Grading"));
  call.console.result(grade_table(grading));
  if (agents.size() > 1) call.console.aside(grade_grid(grading));
  if (report) write_page(call, grade_report(grading, call.command_line), *report);
}

const Registration registration({
    .name = "grade",
    .topic = Topic::agents,
    .summary = "Find which of the field's phenomena each agent shows",
    .options =
        {agent_option(),
         subjects_option(100),
         seed_option(),
         {.name = "battery", .value = "FILE.yaml", .help = "more phenomena, after the shipped ones", .repeated = true},
         {.name = "only", .value = "NAME", .help = "just these phenomena, separated by commas", .repeated = true},
         {.name = "report", .value = "FILE.html", .help = "draw the grid and each effect size"}},
    .examples = {"relata grade --agent q-learning betasort conjunctive:alpha=1 --report grades.html",
                 "relata grade --agent ./build/mine.so --only transfer,linking"},
    .action = grade,
});

}  // namespace
}  // namespace relata::cli

#include "analysis/tables.hpp"
#include "cli/fit_view.hpp"
#include "cli/sweep_view.hpp"
#include "store/views.hpp"
#include "support/error.hpp"

namespace relata::cli {
namespace {

Format format_of(const Call& call, const Path& file) {
  if (call.console.format != Format::table) return call.console.format;
  const auto extension = lowercase(file.extension().string());
  if (extension == ".json") return Format::json;
  if (extension == ".csv") return Format::csv;
  throw BadInput("{}: end the name in .csv or .json, or give --format", file.string());
}

std::size_t write_curve(std::ostream& out, Format format, const std::string& name) {
  const Table table = curve_table(load_curve(name));
  write_table(out, table, format);
  return table.rows.size();
}

std::size_t write_regressors(std::ostream& out, Format format, const FittedAgents& fitted) {
  RowWriter writer(out, format, FittedAgents::regressor_columns());
  std::size_t rows = 0;
  fitted.regressors([&](const Row& row) {
    writer.write(row);
    ++rows;
  });
  writer.finish();
  return rows;
}

std::size_t write_view(std::ostream& out, Format format, Call& call) {
  if (const auto fit = fit_named_by(call, "source")) {
    return write_regressors(out, format, {call.database(), *fit, call.recorded_plugins()});
  }
  const Run run = find_results(call, call.optional("source"));
  for (const auto& note : omissions_of(call.database(), run)) call.console.notice(note);
  const auto view = static_cast<View>(call.choice("view"));
  RowWriter writer(out, format, view_columns(call.database(), view));
  std::size_t rows = 0;
  read_view(call.database(), view, run.id, [&](const Row& row) {
    writer.write(row);
    ++rows;
  });
  writer.finish();
  if (rows > 0) return rows;
  throw BadInput("run {} has no {}: {}", run.id, call.text("view"),
                 view == View::margins ? "none of its phases has 'probe: true'"
                 : run.has_trials      ? "its phases are batches; try --view margins"
                                       : "it keeps counts only, which 'relata analyze --format csv' prints");
}

void export_rows(Call& call) {
  const Path path = call.output_path("out");
  const Format format = format_of(call, path);
  const auto source = call.optional("source");
  OutputFile file(path);
  const auto rows = source && index_of(shipped_curves(), *source) ? write_curve(file.stream(), format, *source)
                                                                  : write_view(file.stream(), format, call);
  file.commit();
  call.console.notice(fmt::format("Wrote {} to {}", counted(rows, "row"), path.string()));
}

const Registration registration({
    .name = "export",
    .topic = Topic::results,
    .summary = "Write trials, margins or a shipped curve to a file",
    .details = "For a fit's number, it writes each fitted agent's margin and choice probability on every trial.",
    .operands = {{.name = "source",
                  .value = "RUN|DATA",
                  .help = "a run's number or a data set; the latest run if not given"}},
    .options =
        {{.name = "out", .value = "FILE", .help = "a .csv or .json file", .required = true},
         {.name = "view", .value = "trials|margins", .help = "which of the database's views", .initial = "trials"}},
    .examples = {"relata export --out simulated.csv"},
    .action = export_rows,
});

}  // namespace
}  // namespace relata::cli

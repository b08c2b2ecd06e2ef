#include "cli/sharding.hpp"

#include "support/error.hpp"

namespace relata::cli {

Option shard_option() {
  return {.name = "shard", .value = "I/N", .help = "do only the I-th of N shares, for 'relata merge' to join"};
}

Option shard_database_option() {
  return {.name = "shard-db", .value = "FILE", .help = "where the shard goes; else --db, or else relata-I-of-N.db"};
}

Shard shard_asked(const Call& call) {
  if (!call.has("shard")) {
    if (call.has("shard-db")) throw BadInput("--shard-db needs --shard");
    return {};
  }
  if (call.has("report")) throw BadInput("a shard has no report; merge the shards, then use 'relata report'");
  return Shard::parse(call.text("shard"));
}

Path destination(const Call& call) {
  if (call.has("shard-db")) return call.text("shard-db");
  if (call.has("db") || !call.has("shard")) return call.text("db");
  const Shard shard = shard_asked(call);
  return fmt::format("relata-{}-of-{}.db", shard.number, shard.count);
}

Database::Notice notices_to(Call& call) {
  return [&console = call.console](const std::string& text) { console.notice(text); };
}

void do_fit_shard(Call& call, const Run& request, const StoredDesign& design, std::span<const Model> models,
                  const FitJobs& jobs) {
  const Shard shard = shard_asked(call);
  const Part part{request, fit_identity(request, design, models, request.kind == "fit" ? &call.database() : nullptr),
                  shard};
  Database database(destination(call), Database::Access::write, notices_to(call));
  const Run run =
      record_fit_shard(database, part, design, models, jobs, notices_to(call), call.console.progress("Fitting"));
  call.console.result({.columns = {"run", "name", "shard", "shards", "jobs"},
                       .rows = {{run.id, run.name, shard.number, shard.count, shard.share_of(jobs.count)}}});
  call.console.stored(database.path(), run.id);
}

}  // namespace relata::cli

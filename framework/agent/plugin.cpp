#include "agent/plugin.hpp"

#define BOOST_DLL_USE_STD_FS
#include <algorithm>
#include <boost/crc.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstdlib>
#include <set>
#include <span>

#include "agent/choice_rule.hpp"
#include "support/error.hpp"
#include "support/installation.hpp"

namespace relata {
namespace {

constexpr const char* entry_name = "relata_plugin_entry";
constexpr std::size_t max_plugin_bytes = std::size_t{1} << 31;
constexpr int max_parameters = 1000;

void check_table(const relata_plugin* table) {
  if (table == nullptr) throw BadInput("its {} returns NULL", entry_name);
  if (table->version != RELATA_BOUNDARY_VERSION) {
    throw BadInput("it was built for plugin boundary version {}, and this relata has version {}; rebuild it",
                   table->version, RELATA_BOUNDARY_VERSION);
  }
  if (table->size < sizeof(relata_plugin)) throw BadInput("its size field is not sizeof(relata_plugin)");
  if (table->name == nullptr || table->create == nullptr || table->destroy == nullptr || table->margin == nullptr ||
      table->learn == nullptr) {
    throw BadInput("it lacks one of name, create, destroy, margin and learn");
  }
  if (table->parameter_count < 0 || table->parameter_count > max_parameters ||
      (table->parameter_count > 0 && table->parameters == nullptr)) {
    throw BadInput("its parameter_count does not match its parameters");
  }
  if (!(table->beta >= 0 && table->beta <= 1e9)) throw BadInput("its beta must be from 0 to 1e9");
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Plugin::Plugin(const relata_plugin* table, std::shared_ptr<const void> owner, Path path)
    : table_(table), owner_(std::move(owner)), path_(std::move(path)) {
  check_table(table);
  for (const auto& declared : std::span(table->parameters, table->parameter_count)) {
    parameters_.push_back(Parameter::from(declared));
  }
  std::ranges::copy(ChoiceRule::parameters(table->beta == 0 ? 1 : table->beta), std::back_inserter(parameters_));
  std::set<std::string> seen;
  for (const auto& parameter : parameters_) {
    if (!seen.insert(parameter.name).second) {
      throw BadInput("it declares '{}' twice (beta, lapse and bias belong to the choice rule)", parameter.name);
    }
  }
}

std::string Plugin::hash() const {
  // A plugin that is not a file, such as a Python class, tells its builds apart in its details.
  const auto bytes = path_.empty() ? details() : read_file(path_, max_plugin_bytes);
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, ~0ULL, ~0ULL, true, true> crc64_xz;
  crc64_xz.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:016x}", crc64_xz.checksum());
}

std::vector<Path> plugin_folders() {
  std::vector<Path> folders;
  for (const auto& folder : split(environment("RELATA_PLUGIN_PATH"), ':')) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  if (const auto home = environment("HOME"); !home.empty()) folders.push_back(Path(home) / ".local/lib/relata");
  folders.push_back(shipped_plugins());
  return folders;
}

Words plugin_names() {
  std::set<std::string> names;
  for (const auto& folder : plugin_folders()) {
    for (const auto& name : file_stems(folder, ".so")) names.insert(name);
  }
  return {names.begin(), names.end()};
}

bool is_plugin_path(const Path& name_or_path) {
  return name_or_path.has_parent_path() || name_or_path.extension() == ".so";
}

Path find_plugin(const std::string& name_or_path) {
  const Path path = name_or_path;
  if (is_plugin_path(path)) {
    if (!std::filesystem::is_regular_file(path)) throw BadInput("{}: there is no such plugin file", name_or_path);
    if (index_of({".c", ".cc", ".cpp", ".py"}, path.extension().string())) {
      throw BadInput("{}: this is source code; name the .so file that is built from it, or in Python give the class",
                     name_or_path);
    }
    return std::filesystem::absolute(path).lexically_normal();
  }
  for (const auto& folder : plugin_folders()) {
    const Path file = folder / (name_or_path + ".so");
    std::error_code unreadable;
    if (std::filesystem::is_regular_file(file, unreadable)) return std::filesystem::absolute(file);
  }
  if (name_or_path.find(',') != std::string::npos) {
    throw BadInput("'{}': spaces separate agents, and a colon comes before an agent's parameters", name_or_path);
  }
  throw BadInput("{}", unknown("agent", name_or_path, plugin_names()));
}

std::shared_ptr<const Plugin> load_plugin(const std::string& name_or_path) {
  namespace mode = boost::dll::load_mode;
  const Path path = find_plugin(name_or_path);
  try {
    const auto library = std::make_shared<boost::dll::shared_library>(path, mode::rtld_now | mode::rtld_local);
    if (!library->has(entry_name)) throw BadInput("it has no {}; end its source with RELATA_AGENT(...)", entry_name);
    return std::make_shared<Plugin>(library->get<const relata_plugin*()>(entry_name)(), library, path);
  } catch (const BadInput& error) {
    throw BadInput("{}: this is not a usable relata plugin: {}", path.string(), error.what());
  } catch (const std::system_error& error) {
    // Boost wraps the loader's own words, which are the useful part.
    std::string_view cause = error.what();
    if (const auto opening = cause.find("(dlerror"); opening != std::string_view::npos) {
      const auto start = cause.find(": ", opening) + 2;
      cause = cause.substr(start, cause.rfind(')') - start);
    }
    throw BadInput("{}: this is not a relata plugin: {}", path.string(), cause);
  }
}

}  // namespace relata

#include "job/load.h"

#include "api/destinations.h"
#include "api/load_from.h"
#include "api/sources.h"
#include "api/table_files.h"
#include "base/strings.h"

namespace beehaul {
namespace {

TargetOptions WithMarkName(const LoadSpec& spec, const Source& source) {
  TargetOptions options = spec.target_options;
  const std::string& column = spec.source.database.incremental;
  if (!column.empty()) options.mark_name = source.Name() + " by " + Lowercase(column);
  return options;
}

}  // namespace

LoadReport LoadFrom(const std::function<std::unique_ptr<Source>(Session&)>& open_source,
                    const LoadSpec& spec, const Control& control) {
  try {
    Session session(spec.cluster, spec.resources, control);
    const auto source = open_source(session);
    const auto destination =
        OpenDestination(spec.target, WithMarkName(spec, *source), spec.orc, session);
    const auto digest = [&](const Staging& staging, const Schema& columns,
                            const std::vector<StagedFile>& files) {
      return DigestStagedFiles(staging, columns, files, session);
    };
    return RunLoad(spec,
                   {*source, *destination, session.file_systems(), session.runtime(), digest});
  } catch (Error& error) {
    // The publisher names the state itself, so any other failure came before it.
    if (error.target_state().empty()) error.TargetState("Nothing was written.");
    throw;
  }
}

LoadReport Load(const LoadSpec& spec, const Control& control) {
  return LoadFrom([&](Session& session) { return OpenSource(spec.source, session); }, spec,
                  control);
}

}  // namespace beehaul

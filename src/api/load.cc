#include "job/load.h"

#include "api/destinations.h"
#include "api/load_from.h"
#include "api/sources.h"

namespace beehaul {

LoadReport LoadFrom(const std::function<std::unique_ptr<Source>(Session&)>& open_source,
                    const LoadSpec& spec, const Control& control) {
  try {
    Session session(spec.cluster, spec.resources, control);
    const auto source = open_source(session);
    const auto destination = OpenDestination(spec.target, spec.target_options, spec.orc, session);
    return RunLoad(spec, {*source, *destination, session.file_systems(), session.runtime(), {}});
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

#include "beehaul/unload.h"

#include "api/session.h"
#include "api/sites.h"
#include "api/sources.h"
#include "base/strings.h"
#include "beehaul/error.h"
#include "hive/table_name.h"
#include "job/unload/unload.h"
#include "publish/path_destinations.h"

namespace beehaul {
namespace {

Error NotATextFile(const std::string& target, const std::string& hint) {
  return Error(ErrorKind::kUsage, "unload.target", "unload writes one text file")
      .With("target", target)
      .Hint(hint);
}

std::unique_ptr<Destination> OpenTextFile(const UnloadSpec& spec, Session& session) {
  if (hive::IsHivePlace(spec.target) || Lowercase(spec.target).ends_with(".orc")) {
    throw NotATextFile(spec.target, "use load for ORC files and Hive tables");
  }
  publish::Site site = OpenSite(spec.target, session);
  const std::optional<FileStatus> old = site.files().Stat(site.root.path);
  // Publishing replaces its target by a rename, which must never happen to a device.
  const bool is_device = spec.target.starts_with("/dev/") && old && old->length == 0;
  if (spec.target.ends_with('/') || (old && old->is_folder) || is_device) {
    throw NotATextFile(spec.target, "name a file, or - for standard output");
  }
  const std::string name(site.root.path.Name());
  site.root.path = site.root.path.Parent();
  return publish::OpenFile(std::move(site), name,
                           {.mode = spec.overwrite ? WriteMode::kOverwrite : WriteMode::kNew}, {},
                           session.runtime());
}

}  // namespace

UnloadReport Unload(const UnloadSpec& spec, const Control& control) {
  if (spec.target == "-" && !spec.write) throw NotATextFile(spec.target, "set UnloadSpec::write");
  Session session(spec.cluster, spec.resources, control);
  const auto file = spec.target == "-" ? nullptr : OpenTextFile(spec, session);
  return unload::RunUnload(spec, *OpenSource(spec.source, session), file.get(), session.runtime());
}

}  // namespace beehaul

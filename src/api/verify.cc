#include "beehaul/verify.h"

#include "api/hive_source.h"
#include "api/session.h"
#include "api/sources.h"
#include "hive/table_name.h"
#include "job/verify.h"

namespace beehaul {

VerifyReport Verify(const VerifySpec& spec, const Control& control) {
  Session session(spec.cluster, spec.resources, control);
  const auto open = [&](const SourceOptions& side) {
    const bool is_table = side.places.size() == 1 && hive::IsHivePlace(side.places[0]);
    return is_table ? OpenHiveTable(side.places[0], session, spec.partition)
                    : OpenSource(side, session);
  };
  return RunVerify(spec, open, session.runtime());
}

}  // namespace beehaul

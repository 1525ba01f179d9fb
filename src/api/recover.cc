#include "beehaul/recover.h"

#include "api/sites.h"
#include "publish/settle.h"

namespace beehaul {

RecoverReport Recover(const RecoverSpec& spec, const Control& control) {
  Session session(spec.cluster, {}, control);
  const TargetSites found = FindSites(spec.target, spec.location, session);
  RecoverReport report{.target = found.name};
  for (const publish::Site& site : found.sites) {
    if (!spec.dry_run) {
      publish::RecoverSite(site, spec.assume, site.timing.lease, session.runtime(), report);
    } else if (std::optional<Receipt> pending = publish::PendingRun(site)) {
      report.pending.push_back(std::move(*pending));
    }
  }
  return report;
}

}  // namespace beehaul

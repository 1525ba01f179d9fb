#include "fs/local/local_file_system.h"
#include "support/folder_target.h"
#include "support/temporary_folder.h"

namespace beehaul::test {
namespace {

struct LocalFaults : testing::TestWithParam<FolderCase> {
  TemporaryFolder folder;
  FolderTarget target{local::Locate(folder / "target"), GetParam()};
  FaultDrill drill{target, GetParam().before, GetParam().after};
};

TEST_P(LocalFaults, KilledAtEveryCall) { drill.AtEveryCall(Fault::kKill); }
TEST_P(LocalFaults, EveryCallRefused) { drill.AtEveryCall(Fault::kRefuse); }
TEST_P(LocalFaults, EveryReplyLost) { drill.AtEveryCall(Fault::kLoseReply); }

INSTANTIATE_TEST_SUITE_P(Modes, LocalFaults, testing::ValuesIn(kFolderCases),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace beehaul::test

#include <filesystem>

#include "fs/local/local_file_system.h"
#include "support/file_system_conformance.h"

namespace beehaul::test {

INSTANTIATE_TEST_SUITE_P(Local, FileSystemConformance, testing::Values(ScratchPlace([] {
                           return local::Locate(std::filesystem::temp_directory_path().string());
                         })));

}  // namespace beehaul::test

#include <gtest/gtest.h>

#include "fs/local/local_file_system.h"
#include "support/file_contents.h"
#include "support/temporary_folder.h"

namespace beehaul::test {
namespace {

struct LocalLinks : testing::Test {
  void SetUp() override {
    PutFile(files, root / "real/deep/f", "kept");
    files.MakeFolders(root / "here", kFolderMode);
    std::filesystem::create_directory_symlink(folder / "real/deep", folder / "here/link");
    std::filesystem::create_symlink(folder / "nowhere", folder / "here/broken");
  }

  TemporaryFolder folder;
  Path root = local::Locate(folder / "").path;
  FileSystem& files = *local::Locate(folder / "").file_system;
};

TEST_F(LocalLinks, RemovingLeavesWhatALinkPointsTo) {
  EXPECT_EQ(files.List(root / "here").size(), 2U);
  files.Remove(root / "here", true);
  EXPECT_EQ(GetFile(files, root / "real/deep/f"), "kept");
}

TEST_F(LocalLinks, DotsAfterALinkLeadWhereTheSystemWouldGo) {
  EXPECT_EQ(GetFile(files, local::Locate(folder / "here/link/../deep/f").path), "kept");
}

TEST_F(LocalLinks, SetsTheModePastTheUmask) {
  files.SetRights(root / "here", {.mode = 01777, .group = files.Rights(root).group});
  EXPECT_EQ(files.Rights(root / "here").mode, 01777U);
}

}  // namespace
}  // namespace beehaul::test

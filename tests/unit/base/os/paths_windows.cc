#include <gtest/gtest.h>

#include "base/os/folder.h"
#include "beehaul/error.h"

namespace beehaul::os {
namespace {

TEST(WindowsPaths, HaveOnePortableSpelling) {
  EXPECT_EQ(PortablePath(R"(C:\a b\..\数据/x.csv)"), "/C:/数据/x.csv");
  EXPECT_EQ(PortablePath(R"(\\?\C:\a)"), "/C:/a");
  EXPECT_EQ(PortablePath(R"(\\server\share\a)"), "/UNC/server/share/a");
  EXPECT_EQ(NativePath("/C:/数据/x.csv"), R"(C:\数据\x.csv)");
  EXPECT_EQ(NativePath("/C:"), R"(C:\)");
  EXPECT_EQ(NativePath("/UNC/server/share/a"), R"(\\server\share\a)");
}

TEST(WindowsPaths, RefuseANameThatWouldLeadElsewhere) {
  for (const std::string name : {R"(..\t2)", "t2.", "t2 ", "t2:stream"}) {
    EXPECT_THROW(NativePath("/C:/db/" + name), Error) << name;
  }
}

}  // namespace
}  // namespace beehaul::os

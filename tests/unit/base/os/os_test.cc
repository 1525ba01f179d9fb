#include <gtest/gtest.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/os/liveness.h"
#include "base/os/process.h"
#include "base/strings.h"
#include "beehaul/error.h"

// What both systems' twins must agree on.
namespace beehaul::os {
namespace {

template <typename Call>
std::string FailureOf(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code();
  }
  return "none";
}

class Files : public testing::Test {
 protected:
  Files() { MakeFolder(NativePath(root_), 0700); }
  ~Files() override { Remove(NativePath(root_), true); }

  std::string At(const std::string& name) const { return NativePath(root_ + '/' + name); }

  void Put(const std::string& name, std::string_view bytes) const {
    const auto file = CreateNew(At(name));
    file->Write(bytes);
    file->Close();
  }

  const std::string root_ = PortablePath(testing::TempDir() + "数 据-" + RandomHex(8));
};

TEST_F(Files, KeepEveryByte) {
  const std::string bytes("a\r\n\x1a\n\0z", 7);
  Put("文 件", bytes);
  EXPECT_EQ(OpenStream(At("文 件"))->ReadToEnd(), bytes);
  const std::vector<Entry> entries = ListFolder(NativePath(root_));
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0].name, "文 件");
  EXPECT_EQ(entries[0].length, 7U);
}

TEST_F(Files, AreNeverReplaced) {
  Put("a", "first");
  Put("b", "second");
  EXPECT_EQ(FailureOf([&] { CreateNew(At("a")); }), "fs.exists");
  EXPECT_EQ(FailureOf([&] { RenameNew(At("b"), At("a")); }), "fs.exists");
  EXPECT_EQ(OpenStream(At("a"))->ReadToEnd(), "first");
}

TEST_F(Files, KeepTheirIdAndReadersThroughARename) {
  Put("a", "bytes");
  const uint64_t id = Describe(At("a"))->id;
  const auto reader = OpenStream(At("a"));
  RenameNew(At("a"), At("b"));
  EXPECT_EQ(Describe(At("b"))->id, id);
  EXPECT_EQ(reader->ReadToEnd(), "bytes");
}

TEST_F(Files, FailUnderPortableCodes) {
  Put("short", "abc");
  std::string four(4, ' ');
  EXPECT_EQ(FailureOf([&] { OpenRandom(At("short"))->ReadAt(0, four); }), "fs.cut_short");
  EXPECT_EQ(FailureOf([&] { OpenStream(At("absent")); }), "fs.not_found");
  EXPECT_EQ(FailureOf([&] { Remove(NativePath(root_), false); }), "fs.not_empty");
  EXPECT_FALSE(Describe(At("absent/below")));
  EXPECT_FALSE(Remove(At("absent"), true));
}

TEST(ScratchFile, AppendsWhereverItWasLastRead) {
  const auto file = CreateScratchFile();
  file->Write("abcd");
  std::string one(1, ' ');
  file->ReadAt(1, one);
  file->Write("ef");
  std::string all(file->Size(), ' ');
  file->ReadAt(0, all);
  EXPECT_EQ(one + all, "babcdef");
}

TEST(Process, VariablesAreUtf8AndEmptyMeansUnset) {
  SetVariable("OS_TEST_VALUE", "值 1");
  EXPECT_EQ(Variable("OS_TEST_VALUE"), "值 1");
  SetVariable("OS_TEST_VALUE", "");
  EXPECT_EQ(Variable("OS_TEST_VALUE"), std::nullopt);
}

TEST(Process, KnowsThatItRuns) {
  EXPECT_FALSE(ProcessIsGone(ProcessId()));
  EXPECT_TRUE(ProcessIsGone(0x7fff'fff0));
  EXPECT_GE(CoreCount(), 1U);
}

}  // namespace
}  // namespace beehaul::os

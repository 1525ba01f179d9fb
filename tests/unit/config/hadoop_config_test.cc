#include "config/hadoop_config.h"

#include <gtest/gtest.h>

#include "base/os/file.h"
#include "base/os/process.h"
#include "support/error_of.h"
#include "support/temporary_folder.h"

namespace beehaul::test {
namespace {

struct SiteFiles : testing::Test {
  static std::string Property(const std::string& name, const std::string& value,
                              const std::string& more = "") {
    return "<property><name>" + name + "</name><value>" + value + "</value>" + more + "</property>";
  }

  void Put(const std::string& name, const std::string& body, const std::string& prolog = "") {
    const auto file = os::CreateNew(folder / name);
    file->Write(prolog + "<configuration>" + body + "</configuration>");
    file->Close();
  }

  HadoopConfig Load() { return HadoopConfig::Load(folder / ""); }

  TemporaryFolder folder;
};

TEST_F(SiteFiles, LaterFilesWinUnlessAKeyIsFinalOrTheValueEmpty) {
  const std::string final = "<final>true</final>";
  Put("core-site.xml", Property("a", "1") + Property("b", "1", final) + Property("c", "", final) +
                           Property("d", "1") + Property("fs.defaultFS", "new"));
  Put("hdfs-site.xml", Property(" a\n", "2") + Property("b", "2") + Property("c", "2") +
                           Property("d", "") + Property("fs.default.name", "old"));
  const HadoopConfig config = Load();
  EXPECT_EQ(config.Text("a"), "2");
  EXPECT_TRUE(config.Origin("a").ends_with("hdfs-site.xml"));
  EXPECT_EQ(config.Text("b"), "1");
  EXPECT_EQ(config.Text("c"), std::nullopt);
  EXPECT_EQ(config.Text("d"), "1");
  EXPECT_EQ(config.Text("fs.defaultFS"), "old");
}

TEST_F(SiteFiles, ReadsAttributesCdataAndIncludes) {
  Put("more.xml", Property("included", "yes"));
  Put("core-site.xml",
      "<property name='a' value='1'/><vendor/>" + Property("b", "x<![CDATA[<&>]]>&amp;") +
          "<xi:include href='more.xml'/><xi:include href='absent.xml'><xi:fallback>" +
          Property("spare", "used") + "</xi:fallback></xi:include>");
  const HadoopConfig config = Load();
  EXPECT_EQ(config.Text("a"), "1");
  EXPECT_EQ(config.Text("b"), "x<&>&");
  EXPECT_EQ(config.Text("included"), "yes");
  EXPECT_EQ(config.Text("spare"), "used");
}

TEST_F(SiteFiles, LoadsNoEntity) {
  Put("private", "secret");
  Put("core-site.xml", Property("a", "&e;"), "<!DOCTYPE c [<!ENTITY e SYSTEM 'private'>]>");
  EXPECT_EQ(Load().Text("a"), "&e;");
}

TEST_F(SiteFiles, RefusesWhatCannotBeRead) {
  EXPECT_EQ(ErrorOf([&] { Load(); }).code(), "config.no_site_files");
  int n = 0;
  for (const char* body : {"<xi:include href='0.xml'/>", "<xi:include href='absent.xml'/>",
                           "<xi:include href='scheme://name/x.xml'/>", "<property>"}) {
    const std::string name = std::to_string(n++) + ".xml";
    Put(name, body);
    EXPECT_EQ(ErrorOf([&] { HadoopConfig().AddFile(folder / name); }).code(), "config.bad_xml");
  }
}

HadoopConfig ConfigWith(const std::string& value) {
  HadoopConfig config;
  config.Set("x", "X", "test");
  config.Set("nameX", "nested", "test");
  config.Set("ping", "${pong}", "test");
  config.Set("pong", "${ping}", "test");
  config.Set("key", value, "test");
  return config;
}

TEST(HadoopConfig, ExpandsAsHadoopDoes) {
  os::SetVariable("BEEHAUL_TEST_SET", "env");
  for (const auto& [raw, expanded] : std::vector<std::pair<std::string, std::string>>{
           {"a${x}b${x}", "aXbX"},
           {"${name${x}}", "nested"},
           {"${unknown}${x}", "${unknown}${x}"},
           {"${a b}${x}", "${a b}X"},
           {"${x}${key}", "${x}${key}"},
           {"${user.name}", os::UserName()},
           {"${env.BEEHAUL_TEST_SET:-d}${env.BEEHAUL_TEST_UNSET:-d}", "envd"}}) {
    EXPECT_EQ(ConfigWith(raw).Text("key"), expanded);
  }
  EXPECT_EQ(ErrorOf([] { ConfigWith("${ping}").Text("key"); }).code(), "config.bad_value");
}

TEST(HadoopConfig, ReadsTypedValues) {
  EXPECT_EQ(ConfigWith("128M").Number("key"), uint64_t{128} << 20);
  EXPECT_EQ(ConfigWith("2m").Duration("key"), std::chrono::minutes(2));
  EXPECT_EQ(ConfigWith(" a, ,b\n").List("key"), (std::vector<std::string>{"a", "b"}));
  EXPECT_TRUE(ConfigWith("TRUE").Switch("key", false));
  for (const char* bad : {"-1", "1.5", "12q", "99999999999t"}) {
    EXPECT_THROW(ConfigWith(bad).Number("key"), Error) << bad;
  }
  EXPECT_THROW(ConfigWith("yes").Switch("key", false), Error);
}

}  // namespace
}  // namespace beehaul::test

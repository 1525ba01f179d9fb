#include "config/profile_file.h"

#include <gtest/gtest.h>

#include "beehaul/error.h"

namespace beehaul {
namespace {

constexpr std::string_view kProfiles = R"(
version = 1
default-profile = "test"
[profile.test]
threads = 2
[profile.prod]
keytab = 'C:\keys\etl.keytab'
verify = true
partition = ["dt", "region=eu"]
)";

std::string ProfileFault(std::string_view toml, const std::optional<std::string>& name = "p") {
  try {
    ParseProfile(toml, "config.toml", name);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kUsage);
    return error.Describe();
  }
  return "none";
}

TEST(ProfileFileTest, GivesTheNamedProfileOrTheDefault) {
  using Values = decltype(Profile::values);
  EXPECT_EQ(ParseProfile(kProfiles, "f", "prod").values,
            (Values{{"keytab", {"C:\\keys\\etl.keytab"}},
                    {"verify", {"true"}},
                    {"partition", {"dt", "region=eu"}}}));
  EXPECT_EQ(ParseProfile(kProfiles, "f", std::nullopt).values, (Values{{"threads", {"2"}}}));
  EXPECT_EQ(ParseProfile(kProfiles, "f", "").name, "");
  EXPECT_EQ(ParseProfile("", "f", std::nullopt).name, "");
}

TEST(ProfileFileTest, NamesTheFaultAndItsLine) {
  const std::pair<std::string, const char*> cases[] = {
      {std::string(kProfiles), "prod, test"},
      {"version = 2", "format version"},
      {"\nkeytab = 'x'", "line 2"},
      {"[profile.p]\n\nmemory = 1.5", "line 3"},
      {"[profile.p]\nconf = /etc", "line 2"},
      {"[profile.p]\nx = [[1]]", "line 2"},
      {"x = " + std::string(3000, '['), "not valid TOML"},
      {std::string(5000, 'a'), "4,096"}};
  for (const auto& [toml, expected] : cases) {
    EXPECT_NE(ProfileFault(toml).find(expected), std::string::npos) << ProfileFault(toml);
  }
}

}  // namespace
}  // namespace beehaul

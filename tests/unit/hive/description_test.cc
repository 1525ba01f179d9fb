#include "hive/description.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "base/strings.h"
#include "hive/plan_partitions.h"
#include "support/error_of.h"

namespace beehaul::hive {
namespace {

std::string PlanBlock(std::string_view value, std::string_view location,
                      std::string_view more = "") {
  return fmt::format(
      "Partition\n  partition values:\n    k {}\n  properties:\n{}    location {}\n    name d.t\n"
      "    serialization.lib S\n  serde: S\n\n    properties:\n      location /table\n",
      value, more, location);
}

std::map<std::string, std::string> LocationsIn(const std::string& plan) {
  const Table table{.name = {"d", "t"}, .partition_keys = {{"k", "string"}}};
  PlanPartitions reader(table);
  for (const std::string_view line : SplitAt(plan, '\n')) reader.AddLine(line);
  std::map<std::string, std::string> locations;
  for (const auto& [name, storage] : reader.Finish()) locations[name] = storage.location;
  return locations;
}

TEST(PlanPartitionsTest, TakesEachPartitionsOwnLocation) {
  EXPECT_EQ(LocationsIn(PlanBlock("a b", "/x y") + PlanBlock("c/d", "/z", "    comment a\nb\n")),
            (std::map<std::string, std::string>{{"k=a b", "/x y"}, {"k=c%2Fd", "/z"}}));
}

TEST(PlanPartitionsTest, LeavesOutWhatACommentCouldHaveForged) {
  EXPECT_TRUE(
      LocationsIn(PlanBlock("a", "/real", "    comment x\n    location /forged\n")).empty());
  EXPECT_TRUE(LocationsIn(PlanBlock("a", "/forged") + PlanBlock("a", "/real")).empty());
  EXPECT_TRUE(LocationsIn(PlanBlock("a", "/real", "    field.delim \n")).empty());
}

TEST(DescriptionTest, SparksPartitionIsNotMistakenForItsTable) {
  const Table partition = ParseFormattedDescription({{"id", "int", ""},
                                                     {"# Detailed Partition Information", "", ""},
                                                     {"Location", "/p", ""},
                                                     {"Serde Library", "P", ""},
                                                     {"Storage Properties", "[a=,, b=, c=x=y]", ""},
                                                     {"# Storage Information", "", ""},
                                                     {"Location", "/t", ""},
                                                     {"Serde Library", "T", ""}});
  EXPECT_EQ(partition.storage.location, "/p");
  EXPECT_EQ(partition.storage.serde, "P");
  EXPECT_EQ(partition.storage.serde_properties, (Properties{{"a", ","}, {"b", ""}, {"c", "x=y"}}));
}

TEST(DescriptionTest, RefusesWhatDescribesNothing) {
  EXPECT_EQ(test::ErrorOf([] { ParseFormattedDescription({{"id", "int"}}); }).code(),
            "hive.unknown_description");
  EXPECT_FALSE(ParseJsonDescription(R"({"tableInfo": {"sd": 7}})"));
  EXPECT_FALSE(ParseJsonDescription(std::string(20'000, '[') + std::string(20'000, ']')));
}

TEST(TableTest, KnowsFormatsThatKeepTheirOwnFileLists) {
  const auto format = [](const Properties& properties) {
    return Table{.properties = properties}.ForeignFormat().value_or("plain");
  };
  EXPECT_EQ(format({{"table_type", "ICEBERG"}}), "Iceberg");
  EXPECT_EQ(format({{"metadata_location", "/m"}}), "Iceberg");
  EXPECT_EQ(format({{"spark.sql.sources.provider", "DELTA"}}), "Delta Lake");
  EXPECT_EQ(format({{"storage_handler", "org.HBase"}}), "org.HBase");
  EXPECT_EQ(format({{"spark.sql.sources.provider", "orc"}, {"comment", "delta"}}), "plain");
}

}  // namespace
}  // namespace beehaul::hive

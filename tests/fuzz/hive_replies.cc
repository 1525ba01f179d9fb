// Everything that a HiveServer2, a proxy before it, or ZooKeeper may send. The first byte picks the
// parser.

#include <cstdint>
#include <string>

#include "base/strings.h"
#include "hive/description.h"
#include "hive/plan_partitions.h"
#include "hive/wire/discovery.h"
#include "hive/wire/rows.h"
#include "hive/wire/service.h"
#include "unit/net/scripted_connection.h"

namespace beehaul::hive {
namespace {

// `body` is given a valid envelope, which a fuzzer would take long to find.
template <typename Reply>
Reply ParseReply(const std::string& body) {
  using std::string_literals::operator""s;
  const std::string envelope = "\x80\1\0\2\0\0\0\1M\0\0\0\1\x0C\0\0"s;
  return Service(OpenBareChannel(net::Scripted(envelope + body)))
      .Call<Reply>("M", wire::SessionRequest());
}

void ParseRows(const std::string& body) {
  auto reply = ParseReply<wire::FetchReply>(body);
  const size_t width = reply.rows.rows.empty() ? reply.rows.columns.size() : 1;
  DecodeRows(std::move(reply.rows), std::vector<ResultColumn>(width, {"c", "float"}));
}

void ParseDescriptions(const std::string& text) {
  ParseJsonDescription(text);
  const Table table{.name = {"d", "t"}, .partition_keys = {{"k", "string"}}};
  PlanPartitions plan(table);
  std::vector<Row> rows;
  for (const std::string_view line : SplitAt(text, '\n')) {
    plan.AddLine(line);
    Row& row = rows.emplace_back();
    for (const std::string_view cell : SplitAt(line, '\t')) row.emplace_back(cell);
  }
  plan.Finish();
  Properties properties{{"k", ""}};
  RestoreExactValues(rows, properties);
  ParseFormattedDescription(rows);
}

void CallOver(std::unique_ptr<Channel> channel) {
  Service service(std::move(channel));
  for (int call = 0; call < 2; ++call)
    service.Call<wire::OpenSessionReply>("M", wire::SessionRequest());
}

void ParseAs(uint8_t choice, const std::string& bytes) {
  switch (choice % 7) {
    case 0:
      return ParseRows(bytes);
    case 1:
      DecodeColumns(ParseReply<wire::MetadataReply>(bytes).schema);
      return;
    case 2:
      ParseReply<wire::OperationStatusReply>(bytes);
      return;
    case 3:
      return CallOver(OpenPasswordChannel(net::Scripted(bytes), "user", "password"));
    case 4:
      return CallOver(
          OpenHttpChannel({.connect = [&] { return net::Scripted("HTTP/1.1 " + bytes); },
                           .authorize = [] { return "Basic x"; },
                           .path = "/",
                           .login_cookie = "c"}));
    case 5:
      ReadZooKeeperChildren(*net::Scripted(bytes), "/n");
      return;
    default:
      return ParseDescriptions(bytes);
  }
}

}  // namespace
}  // namespace beehaul::hive

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  beehaul::net::CodeThrownBy([&] { beehaul::hive::ParseAs(data[0], {data + 1, data + size}); });
  return 0;
}

#include <gtest/gtest.h>

#include <random>

#include "base/big_endian.h"
#include "hive/connect.h"
#include "hive/wire/discovery.h"
#include "hive/wire/operation.h"
#include "unit/hive/conversation.h"
#include "unit/net/scripted_connection.h"

namespace beehaul::hive {
namespace {

using net::CodeThrownBy;
using net::Scripted;

constexpr int kRunningState = 1;
constexpr int kFinishedState = 2;
constexpr int kCancelledState = 3;
constexpr int kFailedState = 5;

std::vector<Row> RunAgainst(const std::string& replies) {
  const Runtime runtime({.threads = 1});
  auto service = std::make_shared<Service>(OpenBareChannel(Scripted(replies)));
  const std::unique_ptr<Result> result = RunOperation(service, {}, "select", runtime);
  std::vector<Row> all;
  for (std::vector<Row> rows; !(rows = result->Fetch()).empty();) {
    all.insert(all.end(), rows.begin(), rows.end());
  }
  return all;
}

// An int and a float in nine rows. The second int is NULL, and its bitmap stops after one byte.
wire::RowSet NineRows() {
  wire::RowSet set;
  set.columns.resize(2);
  set.columns[0].__isset.int32 = set.columns[1].__isset.real = true;
  set.columns[0].int32.values = {-1, 0, 2, 3, 4, 5, 6, 7, 8};
  set.columns[0].int32.nulls = "\x02";
  set.columns[1].real.values.assign(9, 0.1F);
  return set;
}

Conversation UpToTheRows() {
  return Conversation().Accept(true).State(kRunningState).State(kFinishedState).Columns({3, 5});
}

TEST(WireTest, FetchesUntilABatchIsEmptyAndNoMoreArePromised) {
  const std::vector<Row> rows = RunAgainst(
      UpToTheRows().Rows(NineRows()).Rows({}, /*has_more=*/true).Rows(NineRows()).Rows({}).bytes());
  ASSERT_EQ(rows.size(), 18U);
  EXPECT_EQ(rows[0], (Row{"-1", "0.1"}));
  EXPECT_EQ(rows[1], (Row{std::nullopt, "0.1"}));
  EXPECT_EQ(rows[17], (Row{"8", "0.1"}));
}

TEST(WireTest, ReadsTheRowWiseResultsOfOldServers) {
  wire::RowSet set;
  std::vector<wire::AnyCell>& cells = set.rows.emplace_back().cells;
  cells.resize(2);
  cells[0].__isset.int32 = cells[1].__isset.real = true;
  cells[0].int32.__set_value(7);
  EXPECT_EQ(RunAgainst(UpToTheRows().Rows(set).Rows({}).bytes()),
            (std::vector<Row>{{"7", std::nullopt}}));
}

TEST(WireTest, RefusesRowsOfTheWrongShape) {
  wire::RowSet set = NineRows();
  set.columns[1].real.values.pop_back();
  EXPECT_EQ(CodeThrownBy([&] { RunAgainst(UpToTheRows().Rows(set).bytes()); }), kBadReply);
  set.columns.pop_back();
  EXPECT_EQ(CodeThrownBy([&] { RunAgainst(UpToTheRows().Rows(set).bytes()); }), kBadReply);
}

TEST(WireTest, OnlyTheServersVerdictSettlesAStatement) {
  const auto outcome = [](int state) {
    return CodeThrownBy(
        [&] { RunAgainst(Conversation().Accept(false).State(state, "x").bytes()); });
  };
  EXPECT_EQ(outcome(kFinishedState), "none");
  EXPECT_EQ(outcome(kFailedState), kStatementFailed);
  EXPECT_EQ(outcome(kCancelledState), kReplyLost);

  const std::string whole = UpToTheRows().Rows(NineRows()).Rows({}).bytes();
  for (size_t length = 0; length < whole.size(); ++length) {
    EXPECT_EQ(CodeThrownBy([&] { RunAgainst(whole.substr(0, length)); }), kReplyLost) << length;
  }
}

TEST(WireTest, SkipsFieldsThatItDoesNotKnowButNotTypes) {
  using std::string_literals::operator""s;
  const auto call = [](const std::string& unknown) {
    const std::string head = "\x80\1\0\2\0\0\0\1M\0\0\0\1\x0C\0\0"s;
    const std::string status = "\x0C\0\1\x08\0\1\0\0\0\2\0"s;
    Service service(OpenBareChannel(Scripted(head + unknown + status + "\0\0"s)));
    return service.Call<wire::StatusReply>("M", wire::SessionRequest()).status.code;
  };
  const std::string map_of_texts = "\x0D\0\4\x0B\x0B\0\0\0\1\0\0\0\1k\0\0\0\1v"s;
  const std::string list_of_structs = "\x0F\0\5\x0C\0\0\0\1\2\0\1\1\0"s;
  const std::string set_of_bytes = "\x0E\0\6\3\0\0\0\2xy"s;
  EXPECT_EQ(call(map_of_texts + list_of_structs + set_of_bytes), 2);
  EXPECT_EQ(CodeThrownBy([&] { call("\x44\0\7"s); }), kBadReply);
}

TEST(WireTest, DamagedRepliesGiveRowsOrAnError) {
  const std::string whole = UpToTheRows().Rows(NineRows()).Rows({}).bytes();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    refused += CodeThrownBy([&] { RunAgainst(damaged); }) == "none" ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

std::string SaslMessage(char status, const std::string& payload) {
  return status + BigEndian(static_cast<uint32_t>(payload.size())) + payload;
}

TEST(SaslChannelTest, LogsInWithAPasswordAndFramesMessages) {
  using std::string_literals::operator""s;
  std::string heard;
  const auto channel =
      OpenPasswordChannel(Scripted(SaslMessage(5, "") + "\0\0\0\2hi"s, &heard), "ann", "pw");
  channel->Send("abc");
  EXPECT_EQ(heard, SaslMessage(1, "PLAIN") + SaslMessage(5, "\0ann\0pw"s) + "\0\0\0\3abc"s);
  std::string reply(2, '\0');
  channel->ReadFully(reply);
  EXPECT_EQ(reply, "hi");

  const auto outcome = [](const std::string& answer) {
    return CodeThrownBy([&] { OpenPasswordChannel(Scripted(answer), "ann", "pw"); });
  };
  EXPECT_EQ(outcome(SaslMessage(3, "Error validating the login")), kLoginRefused);
  EXPECT_EQ(outcome(SaslMessage(3, "Unsupported mechanism type PLAIN")), kWrongTransport);
  EXPECT_EQ(outcome("HTTP/1.1 400 Bad Request"), kBadReply);
}

// Is convinced by the server's first challenge, and wraps up to three bytes in brackets.
class BracketLayer final : public SaslClient {
 public:
  std::string Step(std::string_view challenge) override {
    convinced_ = !challenge.empty();
    return "token";
  }
  bool IsComplete() const override { return convinced_; }
  Protection protection() const override { return Protection::kPrivacy; }
  size_t wrap_limit() const override { return 3; }
  void Wrap(std::string_view message, Bytes& out) override {
    for (const char c : "[" + std::string(message) + "]") out.push_back(c);
  }
  void Unwrap(std::string_view token, Bytes& out) override {
    for (const char c : token.substr(1, token.size() - 2)) out.push_back(c);
  }

 private:
  bool convinced_ = false;
};

TEST(SaslChannelTest, WrapsMessagesInPiecesThatTheServerTakes) {
  using std::string_literals::operator""s;
  std::string heard;
  const std::string script =
      SaslMessage(2, "proof") + SaslMessage(5, "") + "\0\0\0\3[h]\0\0\0\3[i]"s;
  const auto channel =
      OpenKerberosChannel(Scripted(script, &heard), std::make_unique<BracketLayer>());
  channel->Send("abcd");
  EXPECT_TRUE(heard.ends_with(SaslMessage(5, "token") + "\0\0\0\5[abc]\0\0\0\3[d]"s));
  std::string reply(2, '\0');
  channel->ReadFully(reply);
  EXPECT_EQ(reply, "hi");
}

TEST(SaslChannelTest, AServerMustProveItselfBeforeItSaysDone) {
  const auto log_in = [] {
    OpenKerberosChannel(Scripted(SaslMessage(5, "")), std::make_unique<BracketLayer>());
  };
  EXPECT_EQ(CodeThrownBy(log_in), "hive.server_unproven");
}

TEST(HttpChannelTest, LogsInAgainWhenItsCookieHasExpired) {
  const std::string ok =
      "HTTP/1.1 200 OK\r\nSet-Cookie: auth=c; Path=/\r\nContent-Length: 0\r\n\r\n";
  std::vector<std::string> scripts = {ok, ok + "HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n"};
  std::string heard;
  int logins = 0;
  const auto channel = OpenHttpChannel({.connect =
                                            [&] {
                                              auto connection = Scripted(scripts.back(), &heard);
                                              scripts.pop_back();
                                              return connection;
                                            },
                                        .authorize = [&] { return std::to_string(++logins); },
                                        .path = "/cliservice",
                                        .login_cookie = "auth"});
  channel->Send("first");
  channel->Send("second");
  EXPECT_EQ(logins, 2);
  EXPECT_NE(heard.find("Cookie: auth=c\r\n\r\nsecond"), std::string::npos);
  EXPECT_TRUE(heard.ends_with("Authorization: 2\r\n\r\nsecond"));
}

TEST(ZooKeeperTest, PassesOverAServerThatLeavesMeanwhile) {
  const auto counted = [](const std::string& bytes) {
    return BigEndian(static_cast<uint32_t>(bytes.size())) + bytes;
  };
  const auto reply = [&](int32_t call, int32_t outcome, const std::string& body) {
    return counted(BigEndian(call) + BigEndian<int64_t>(0) + BigEndian(outcome) + body);
  };
  const std::string listing =
      counted("session") + reply(1, 0, BigEndian<int32_t>(2) + counted("a") + counted("b"));
  EXPECT_EQ(ReadZooKeeperChildren(
                *Scripted(listing + reply(2, -101, "") + reply(3, 0, counted("h:1"))), "/n"),
            std::vector<std::string>{"h:1"});
  EXPECT_EQ(
      CodeThrownBy([&] { ReadZooKeeperChildren(*Scripted(listing + reply(2, -102, "")), "/n"); }),
      "zookeeper.permission");
}

}  // namespace
}  // namespace beehaul::hive

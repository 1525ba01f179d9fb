#include <gtest/gtest.h>

#include <random>

#include "base/big_endian.h"
#include "support/error_of.h"
#include "support/hdfs_replies.h"

namespace beehaul::hdfs {
namespace {

using test::ErrorOf;
using test::ScriptedServer;

std::string Framed(const std::string& body) {
  return BigEndian(static_cast<uint32_t>(body.size())) + body;
}

std::string FailureReply() {
  return Framed(Message()
                    .Number(1, 0xFFFFFFDF)
                    .Number(2, 2)
                    .Text(4, "org.apache.hadoop.hdfs.protocol.DSQuotaExceededException")
                    .Text(5, "over\x1B\n\tat Server.run")
                    .Delimited());
}

std::string TwoBlocks(uint64_t second_offset) {
  Message file = Message().Number(1, 20);
  for (const uint64_t offset : {uint64_t{0}, second_offset}) {
    file.Nested(2, Message()
                       .Nested(1, Block{"pool", 1, 2, 10}.Encode())
                       .Number(2, offset)
                       .Nested(3, Message().Nested(1, Message().Text(1, "ip").Number(4, 9866)))
                       .Nested(5, EncodeToken({"id", Secret("password"), "kind", ""})));
  }
  return file.bytes();
}

std::string PacketBytes() {
  Packet packet{.offset = 512, .checksums = Checksums().Of("123456789")};
  packet.data.append(std::string_view("123456789"));
  ScriptedServer datanode("");
  packet.WriteTo(datanode);
  return datanode.heard;
}

TEST(Checksums, GiveThePublishedCheckValues) {
  EXPECT_EQ(Checksums::From(2, 9).Of("123456789123456789"), "\xE3\x06\x92\x83\xE3\x06\x92\x83");
  EXPECT_EQ(Checksums::From(1, 512).Of("123456789"), "\xCB\xF4\x39\x26");
}

TEST(Replies, AFailureKeepsItsCauseButNotItsStackTrace) {
  ScriptedServer namenode(FailureReply());
  const Reply reply = ReadReply(namenode);
  EXPECT_EQ(reply.call_number, -33);
  EXPECT_TRUE(reply.is_fatal);
  EXPECT_EQ(reply.failure->code(), kFsQuota);
  EXPECT_EQ(reply.failure->evidence().back().second, "over ");
}

TEST(Replies, AWebServerIsNotMistakenForANameNode) {
  ScriptedServer web("HTTP/1.1 400 Bad Request\r\n\r\n");
  EXPECT_EQ(ErrorOf([&] { ReadReply(web); }).code(), kBadReply);
}

TEST(Replies, BlocksMustJoinUp) {
  const std::string joined = TwoBlocks(10);
  const std::string apart = TwoBlocks(11);
  EXPECT_EQ(FileBlocks::Parse(Fields(joined)).blocks.at(1).replicas.at(0).Address(), "ip:9866");
  EXPECT_EQ(ErrorOf([&] { FileBlocks::Parse(Fields(apart)); }).code(), kBadReply);
}

TEST(Replies, TheFarthestFailedNodeIsBlamed) {
  const Message ack = Message().ZigZag(1, -2).Number(2, 0).Number(2, 1).Number(2, 8);
  EXPECT_EQ(Ack::Parse(Fields(ack.bytes())).failed_node, 2U);
}

TEST(Replies, DamagedOnesAreParsedOrRefused) {
  const std::string challenge = R"(realm="0",nonce="a\"b",qop="auth-conf",cipher="3des",maxbuf=99)";
  const std::vector<std::string> seeds = {
      FailureReply(),
      Framed(Message().Number(1, 7).Number(2, 0).Delimited() + Message().Number(1, 1).Delimited()),
      TwoBlocks(10),
      PacketBytes(),
      Message().Number(1, 2).Text(2, "f").Nested(4, Message().Number(1, 0644)).bytes(),
      Message().Number(1, 1 << 20).Number(2, 512).Number(8, 2).bytes(),
      challenge};
  std::mt19937 random(1);
  for (const std::string& seed : seeds) {
    EXPECT_GT(test::ParseAsHdfsReplies(seed), 0);
    for (int round = 0; round < 300; ++round) {
      std::string damaged = seed;
      for (int n = 0; n <= round % 3; ++n)
        damaged[random() % seed.size()] = static_cast<char>(random());
      if (round % 4 == 0) damaged.resize(random() % seed.size());
      EXPECT_NO_THROW(test::ParseAsHdfsReplies(damaged));
    }
  }
}

}  // namespace
}  // namespace beehaul::hdfs

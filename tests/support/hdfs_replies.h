#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fs/hdfs/acl.h"
#include "fs/hdfs/rpc/frames.h"
#include "fs/hdfs/transfer/handshake.h"
#include "fs/hdfs/transfer/packet.h"

namespace beehaul::test {

// A server that says `script` whatever it is told, and then hangs up.
class ScriptedServer final : public net::Connection {
 public:
  explicit ScriptedServer(std::string_view script) : script_(std::string(script)) {}

  size_t Read(std::span<char> into) override { return script_.Read(into); }
  void Write(std::span<const std::string_view> parts) override {
    for (const std::string_view part : parts) heard += part;
  }
  bool WaitReadable(std::chrono::milliseconds /*limit*/) override { return true; }
  void Shutdown() noexcept override {}
  void SetSilenceLimit(std::chrono::milliseconds /*limit*/) override {}
  const net::Endpoint& peer() const override { return peer_; }

  std::string heard;

 private:
  MemoryInput script_;
  net::Endpoint peer_;
};

// Gives `bytes` to every parser of what a NameNode, a DataNode or a token file holds, and returns
// how many accepted them. The rest must throw Error, and nothing else.
inline int ParseAsHdfsReplies(std::string_view bytes) {
  using hdfs::Fields;
  const DigestLogin login{"user", Secret("password"), "hdfs/0", AnyProtection(), "nonce"};
  ScriptedServer namenode(bytes);
  ScriptedServer datanode(bytes);
  const std::function<void()> parsers[] = {
      [&] { hdfs::ReadReply(namenode); },
      [&] { hdfs::Packet().ReadFrom(datanode); },
      [&] { hdfs::ShakeHands(std::make_unique<ScriptedServer>(bytes), login); },
      [&] { hdfs::FileBlocks::Parse(Fields(bytes)); },
      [&] { hdfs::FileInfo::Parse(Fields(bytes)); },
      [&] { hdfs::ServerDefaults::Parse(Fields(bytes)).checksums.Of(bytes); },
      [&] { hdfs::Ack::Parse(Fields(bytes)); },
      [&] { hdfs::SpellAclEntry(Fields(bytes)); },
      [&] { MakeDigestClient(login)->Step(bytes); },
      [&] {
        for (const Token& token : ParseTokenFile(bytes)) DelegationTokenOwner(token);
      },
  };
  int accepted = 0;
  for (const auto& parse : parsers) {
    try {
      parse();
      ++accepted;
    } catch (const Error&) {
      continue;
    }
  }
  return accepted;
}

}  // namespace beehaul::test

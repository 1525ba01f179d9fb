#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/streams.h"
#include "fs/hdfs/messages.h"

namespace beehaul::hdfs {

// A piece of a block on its way to or from a DataNode. It begins on a chunk boundary.
struct Packet {
  static constexpr int64_t kHeartbeat = -1;

  uint64_t offset = 0;  // in the block
  int64_t sequence = 0;
  bool is_last = false;  // empty, and ends the block
  Bytes data;
  std::string checksums;

  uint64_t end() const { return offset + data.size(); }

  // The last packet also has the DataNodes sync the block to disk.
  void WriteTo(net::Connection& connection) const;
  // Reuses this packet's memory. The checksums are left to the caller to verify.
  void ReadFrom(net::Connection& connection);
};

// The DataNodes' answer to one packet.
struct Ack {
  int64_t sequence = 0;
  std::optional<size_t> failed_node;  // its place in the pipeline
  uint64_t failed_status = 0;

  static Ack Parse(const Fields& fields);
};

}  // namespace beehaul::hdfs

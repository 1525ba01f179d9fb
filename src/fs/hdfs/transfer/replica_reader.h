#pragma once

#include <memory>
#include <string_view>

#include "fs/hdfs/transfer/datanodes.h"
#include "fs/hdfs/transfer/packet.h"

namespace beehaul::hdfs {

inline constexpr const char* kBadChecksum = "hdfs.bad_checksum";

// Reads a range of one block from one DataNode. No byte is given out before its checksum is
// checked.
class ReplicaReader {
 public:
  // The range is within the block, and not empty.
  ReplicaReader(DataNodes& datanodes, const LocatedBlock& located, Replica replica, uint64_t begin,
                uint64_t end);

  bool done() const { return position_ == end_; }
  // At least one byte, valid until the next call.
  std::string_view Next();

 private:
  void Finish();

  DataNodes& datanodes_;
  const Replica replica_;
  uint64_t position_;
  const uint64_t end_;
  std::unique_ptr<net::Connection> connection_;
  Checksums checksums_;
  Packet packet_;
};

}  // namespace beehaul::hdfs

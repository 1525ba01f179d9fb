#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "fs/hdfs/transfer/pipeline.h"

namespace beehaul::hdfs {

// Adds one block to a file. It keeps each packet until every DataNode has it, so that when one node
// fails the rest can go on. For one thread at a time.
class BlockWriter {
 public:
  BlockWriter(Client& client, const OpenFile& file, const std::optional<Block>& previous);

  // Every piece but a block's last must be whole chunks.
  void Write(Bytes data);
  uint64_t bytes_written() const { return bytes_sent_; }
  // Shows the DataNodes that the writer is only pausing, and frees the packets that were kept.
  void KeepAlive();
  // Returns the block, with its final length and stamp, once it is on every node's disk.
  Block Finish();

 private:
  LocatedBlock AddBlock(const std::optional<Block>& previous, const std::vector<Replica>& avoided);
  void Allocate(const std::optional<Block>& previous);
  void Send(Packet packet);
  // Until at most `allowed` packets are unacknowledged.
  void AwaitAcks(size_t allowed);
  template <typename Step>
  void Recovering(Step step);

  void Recover(const NodeFailure& failure);
  void DropNode(const NodeFailure& failure);
  bool WantsReplacement() const;
  void ReplaceNode(const Error& loss);
  void CopyTo(const Replica& newcomer, const Token& token);
  void Reopen();

  Client& client_;
  const OpenFile& file_;
  LocatedBlock located_;  // Its length is what has been acknowledged.
  std::unique_ptr<Pipeline> pipeline_;
  std::deque<Packet> unacked_;
  uint64_t bytes_sent_ = 0;
  int64_t next_sequence_ = 0;
  bool closing_ = false;
  int recoveries_without_progress_ = 0;
};

}  // namespace beehaul::hdfs

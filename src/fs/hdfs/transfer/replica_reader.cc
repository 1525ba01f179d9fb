#include "fs/hdfs/transfer/replica_reader.h"

#include <utility>

namespace beehaul::hdfs {

ReplicaReader::ReplicaReader(DataNodes& datanodes, const LocatedBlock& located, Replica replica,
                             uint64_t begin, uint64_t end)
    : datanodes_(datanodes), replica_(std::move(replica)), position_(begin), end_(end) {
  DataNodes::Exchange exchange =  // OpReadBlockProto
      datanodes.Begin(replica_, Operation::kReadBlock, located,
                      Message().Number(2, begin).Number(3, end - begin), 1);
  const Fields response(exchange.response);
  if (response.Number(1) != 0) throw DataNodeRefusal(response.Number(1), response.View(5));
  const Fields checksum = response.Nested(4).Nested(1);
  checksums_ = Checksums::From(checksum.Number(1), checksum.Number(2));
  connection_ = std::move(exchange.connection);
}

// The DataNode sends whole chunks, so the first and last packets may reach outside the range.
std::string_view ReplicaReader::Next() {
  packet_.ReadFrom(*connection_);
  if (packet_.offset > position_ || packet_.end() <= position_) {
    throw BadReply("a packet is not the next of its block");
  }
  if (checksums_.Of(View(packet_.data)) != packet_.checksums) {
    throw Error(ErrorKind::kData, kBadChecksum, "its copy of the block fails the checksum");
  }
  const std::string_view data =
      View(packet_.data).substr(position_ - packet_.offset, end_ - position_);
  position_ += data.size();
  if (done()) Finish();
  return data;
}

void ReplicaReader::Finish() {
  constexpr uint64_t kChecksumOk = 6;
  try {
    Packet last;
    last.ReadFrom(*connection_);
    if (!last.is_last) return;
    connection_->Write(Message().Number(1, kChecksumOk).Delimited());  // ClientReadStatusProto
    datanodes_.Keep(replica_, std::move(connection_));
  } catch (const Error& error) {
    // The data is here and verified. Only the connection is lost.
    if (!IsDataNodeFault(error)) throw;
  }
}

}  // namespace beehaul::hdfs

#include "fs/hdfs/transfer/packet.h"

#include "base/big_endian.h"

namespace beehaul::hdfs {

// Two lengths, PacketHeaderProto, the checksums and the data. The first length counts itself, the
// checksums and the data; the second is the header's.
void Packet::WriteTo(net::Connection& connection) const {
  const Message header = Message()
                             .Fixed64(1, offset)
                             .Fixed64(2, static_cast<uint64_t>(sequence))
                             .Number(3, is_last ? 1 : 0)
                             .Fixed32(4, static_cast<uint32_t>(data.size()))
                             .Number(5, is_last ? 1 : 0);
  const std::string lengths =
      BigEndian(static_cast<uint32_t>(sizeof(uint32_t) + checksums.size() + data.size())) +
      BigEndian(static_cast<uint16_t>(header.bytes().size()));
  connection.Write({lengths, header.bytes(), checksums, View(data)});
}

void Packet::ReadFrom(net::Connection& connection) {
  constexpr uint32_t kMaxPacketBytes = uint32_t{16} << 20;  // Hadoop's own limit
  const std::string lengths = connection.ReadExactly(sizeof(uint32_t) + sizeof(uint16_t));
  const auto payload = FromBigEndian<uint32_t>(lengths);
  const std::string bytes = connection.ReadExactly(FromBigEndian<uint16_t>(lengths.substr(4)));
  const Fields header(bytes);
  const uint64_t length = header.Number(4);
  if (payload < sizeof payload || payload > kMaxPacketBytes || length > payload - sizeof payload) {
    throw BadReply("a packet's lengths do not agree");
  }
  offset = header.Number(1);
  sequence = static_cast<int64_t>(header.Number(2));
  is_last = header.Number(3) != 0;
  checksums = connection.ReadExactly(payload - sizeof payload - length);
  data.resize(length);
  connection.ReadExactly(data);
}

// PipelineAckProto. A node that fails hides those behind it, so the last fault is the real one.
Ack Ack::Parse(const Fields& fields) {
  Ack ack{.sequence = fields.ZigZag(1)};
  const std::vector<uint64_t> statuses = fields.Numbers(2);
  if (statuses.empty()) throw BadReply("an acknowledgement has no status");
  for (size_t node = 0; node < statuses.size(); ++node) {
    if (statuses[node] == 0) continue;
    ack.failed_node = node;
    ack.failed_status = statuses[node];
  }
  return ack;
}

}  // namespace beehaul::hdfs

#include "fs/hdfs/rpc/frames.h"

#include "base/big_endian.h"
#include "fs/hdfs/rpc/remote_error.h"

namespace beehaul::hdfs {

std::string RequestFrame(const CallId& id, std::string_view body) {
  constexpr uint64_t kProtobufKind = 2;
  constexpr uint64_t kFinalPacket = 0;
  const std::string header = Message()  // RpcRequestHeaderProto
                                 .Number(1, kProtobufKind)
                                 .Number(2, kFinalPacket)
                                 .ZigZag(3, id.number)
                                 .Text(4, id.client)
                                 .ZigZag(5, id.retries)
                                 .Delimited();
  return BigEndian(static_cast<uint32_t>(header.size() + body.size())).append(header).append(body);
}

Reply ReadReply(net::Connection& connection) {
  constexpr size_t kMaxReplyBytes = size_t{128} << 20;  // as in Hadoop's client
  constexpr uint64_t kSuccessStatus = 0;
  constexpr uint64_t kErrorStatus = 1;
  const std::string frame = ReadFrame(connection, kMaxReplyBytes);
  std::string_view rest = frame;
  const Fields header(TakeDelimited(rest));  // RpcResponseHeaderProto
  if (!header.Has(1) || !header.Has(2)) throw BadReply("its header is incomplete");

  // Unlike a request's number, a reply's is not zigzag encoded.
  Reply reply{.call_number = static_cast<int32_t>(header.Number(1))};
  if (header.Number(2) == kSuccessStatus) {
    reply.result = TakeDelimited(rest);
  } else {
    reply.failure = RemoteError(header.View(4), header.View(5));
    reply.is_fatal = header.Number(2) != kErrorStatus;
  }
  return reply;
}

}  // namespace beehaul::hdfs

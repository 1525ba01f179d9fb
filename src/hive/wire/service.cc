#include "hive/wire/service.h"

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include "hive/server_errors.h"

namespace beehaul::hive {
namespace {

namespace protocol = apache::thrift::protocol;

// Thrift allocates for a length before the bytes arrive, so these bound what a false one costs.
constexpr int32_t kMaxValueBytes = 100 << 20;
constexpr int32_t kMaxListLength = 100'000;

// Thrift calls these by name.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class ChannelTransport : public apache::thrift::transport::TVirtualTransport<ChannelTransport> {
 public:
  explicit ChannelTransport(Channel& channel) : channel_(channel) {}

  uint32_t read(uint8_t* into, uint32_t length) {
    const size_t count = channel_.Read({reinterpret_cast<char*>(into), length});
    if (count == 0) {
      throw Error(ErrorKind::kUnreachable, net::kClosed, "the Hive server closed the connection");
    }
    return static_cast<uint32_t>(count);
  }
  void write(const uint8_t* bytes, uint32_t length) { request_.append(bytes, bytes + length); }
  void flush() override { channel_.Send(request_); }

 private:
  Channel& channel_;
  std::string request_;
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

// Thrift's own reader casts any byte to its enumeration of types, which is undefined behaviour.
class CheckedProtocol final : public protocol::TBinaryProtocol {
 public:
  explicit CheckedProtocol(Channel& channel)
      : protocol::TBinaryProtocol(std::make_shared<ChannelTransport>(channel), kMaxValueBytes,
                                  kMaxListLength, /*strict_read=*/true, /*strict_write=*/true) {}

  uint32_t readFieldBegin_virt(std::string& /*name*/, protocol::TType& type, int16_t& id) override {
    type = ReadType();
    id = 0;
    return 1 + (type == protocol::T_STOP ? 0 : readI16(id));
  }
  uint32_t readListBegin_virt(protocol::TType& element, uint32_t& size) override {
    element = ReadType();
    int32_t length = 0;
    const uint32_t bytes = 1 + readI32(length);
    if (length < 0 || length > kMaxListLength) throw BadReply("a list is too long");
    size = static_cast<uint32_t>(length);
    return bytes;
  }
  uint32_t readSetBegin_virt(protocol::TType& element, uint32_t& size) override {
    return readListBegin_virt(element, size);
  }
  uint32_t readMapBegin_virt(protocol::TType& key, protocol::TType& value,
                             uint32_t& size) override {
    key = ReadType();
    return 1 + readListBegin_virt(value, size);
  }
  uint32_t skip_virt(protocol::TType type) override {
    return protocol::skip<protocol::TProtocol>(*this, type);
  }

 private:
  protocol::TType ReadType() {
    int8_t type = 0;
    readByte(type);
    if (type < 0 || type > protocol::T_LIST) throw BadReply("a value has an unknown type");
    return static_cast<protocol::TType>(type);
  }
};

// The arguments of every method are a struct whose field 1 is the request.
void WriteCall(protocol::TProtocol& out, const std::string& method, int32_t sequence,
               const apache::thrift::TBase& request) {
  out.writeMessageBegin(method, protocol::T_CALL, sequence);
  out.writeFieldBegin("req", protocol::T_STRUCT, 1);
  request.write(&out);
  out.writeFieldStop();
  out.getTransport()->flush();
}

// Its result is a struct whose field 0 is the reply.
void ReadReply(protocol::TProtocol& in, const std::string& method, int32_t sequence,
               apache::thrift::TBase& reply) {
  std::string name;
  constexpr uint32_t kBinaryVersion = 0x80010000;
  int32_t header = 0;
  in.readI32(header);
  const uint32_t kind = static_cast<uint32_t>(header) - kBinaryVersion;
  if (kind != protocol::T_REPLY && kind != protocol::T_EXCEPTION)
    throw BadReply("it is not Thrift");
  int32_t answered = 0;
  in.readString(name);
  in.readI32(answered);
  if (kind == protocol::T_EXCEPTION) {
    apache::thrift::TApplicationException failure;
    failure.read(&in);
    throw BadReply(ServerWords(failure.what()));
  }
  if (name != method || answered != sequence) {
    throw BadReply("it answers another call");
  }
  protocol::TType type{};
  int16_t field = 0;
  in.readFieldBegin(name, type, field);
  if (type != protocol::T_STRUCT || field != 0) throw BadReply("it holds no result");
  reply.read(&in);
  in.readFieldBegin(name, type, field);
  if (type != protocol::T_STOP) throw BadReply("it holds more than a result");
}

}  // namespace

void Service::Exchange(const std::string& method, const apache::thrift::TBase& request,
                       apache::thrift::TBase& reply) {
  if (std::exchange(broken_, true)) {
    throw Error(ErrorKind::kUnreachable, net::kClosed, "the connection to the Hive server broke");
  }
  CheckedProtocol binary(*channel_);
  try {
    WriteCall(binary, method, ++sequence_, request);
    ReadReply(binary, method, sequence_, reply);
  } catch (const apache::thrift::TException& failure) {
    throw BadReply(failure.what());
  }
  broken_ = false;
}

}  // namespace beehaul::hive

#include "fs/hdfs/transfer/handshake.h"

#include <utility>

#include "base/big_endian.h"
#include "fs/hdfs/protected_connection.h"
#include "fs/hdfs/rpc/remote_error.h"
#include "fs/hdfs/wire.h"

namespace beehaul::hdfs {
namespace {

constexpr uint32_t kHandshakeMagic = 0xDEADBEEF;
constexpr uint64_t kAesCtrSuite = 2;

// DataTransferEncryptorMessageProto
enum HandshakeField : uint8_t { kOutcome = 1, kPayload, kExplanation, kCipherOption };

constexpr TokenFraming kTransferFraming = {
    .write =
        [](net::Connection& raw, std::string_view token) {
          raw.Write({BigEndian(static_cast<uint32_t>(token.size())), token});
        },
    .read = [](net::Connection& raw) { return ReadFrame(raw, size_t{16} << 20); }};

Message HandshakeMessage(std::string_view payload) {
  return Message().Number(kOutcome, 0).Text(kPayload, payload);
}

std::string ReadHandshakeMessage(net::Connection& raw) {
  std::string bytes = ReadDelimited(raw);
  const Fields message(bytes);
  if (message.Number(kOutcome) == 0) return bytes;
  throw Error(ErrorKind::kUnreachable, kDataNodeRefusedLogin, "the DataNode refused the login")
      .With("server said", ServerText(message.View(kExplanation)));
}

// CipherOptionProto. "In" and "out" are as the DataNode sees them, and its keys come wrapped.
std::unique_ptr<net::Connection> SwitchToAes(std::unique_ptr<net::Connection> raw, SaslClient& sasl,
                                             const Fields& option) {
  if (option.Number(1) != kAesCtrSuite || sasl.protection() != Protection::kPrivacy) {
    throw SaslFailure("the DataNode chose a cipher that was not offered");
  }
  Bytes in_key;
  Bytes out_key;
  sasl.Unwrap(option.View(2), in_key);
  sasl.Unwrap(option.View(4), out_key);
  return EncryptConnection(std::move(raw), Cipher::AesCtr(View(in_key), option.View(3)),
                           Cipher::AesCtr(View(out_key), option.View(5)));
}

}  // namespace

std::unique_ptr<net::Connection> ShakeHands(std::unique_ptr<net::Connection> raw,
                                            DigestLogin login) {
  std::unique_ptr<SaslClient> sasl = MakeDigestClient(std::move(login));
  raw->Write({BigEndian(kHandshakeMagic), HandshakeMessage("").Delimited()});

  const std::string challenge = ReadHandshakeMessage(*raw);
  Message response = HandshakeMessage(sasl->Step(Fields(challenge).View(kPayload)));
  if (sasl->protection() == Protection::kPrivacy) {
    response.Nested(kCipherOption, Message().Number(1, kAesCtrSuite));
  }
  raw->Write(response.Delimited());

  const std::string bytes = ReadHandshakeMessage(*raw);
  const Fields proof(bytes);
  sasl->Step(proof.View(kPayload));
  if (proof.Has(kCipherOption)) {
    return SwitchToAes(std::move(raw), *sasl, proof.Nested(kCipherOption));
  }
  return WrapConnection(std::move(raw), std::move(sasl), kTransferFraming);
}

}  // namespace beehaul::hdfs

#include "hive/wire/transport_probe.h"

#include "beehaul/error.h"

namespace beehaul::hive {

std::optional<Transport> ProbeTransport(
    const std::function<std::unique_ptr<net::Connection>()>& connect) {
  using std::string_view_literals::operator""sv;
  // SASL's start with a mechanism that nobody has, and Thrift's call of a method that nobody has.
  for (const std::string_view greeting :
       {"\1\0\0\0\4NONE"sv, "\x80\1\0\1\0\0\0\4None\0\0\0\1\0"sv}) {
    try {
      const std::unique_ptr<net::Connection> connection = connect();
      connection->SetSilenceLimit(std::chrono::seconds(3));
      connection->Write(greeting);
      const std::string answer = connection->ReadExactly(2);
      if (answer == "\3\0"sv || answer == "\4\0"sv) return Transport::kSasl;
      if (answer == "\x80\1") return Transport::kNoSasl;
      if (answer == "HT") return Transport::kHttp;
      if (answer == "\x15\3") return Transport::kTls;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kUnreachable) throw;
    }
  }
  return std::nullopt;
}

}  // namespace beehaul::hive

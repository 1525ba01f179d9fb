#include "net/connection.h"

#include <gtest/gtest.h>

#include <asio.hpp>
#include <future>
#include <thread>

#include "unit/net/scripted_connection.h"

namespace beehaul::net {
namespace {

using asio::ip::tcp;
using std::chrono::milliseconds;

class TcpTest : public testing::Test {
 protected:
  Endpoint address() const { return {"127.0.0.1", listener_.local_endpoint().port()}; }

  asio::io_context context_;
  tcp::acceptor listener_{context_, {asio::ip::address_v4::loopback(), 0}};
};

TEST_F(TcpTest, OneThreadReadsWhileAnotherWrites) {
  // Far more than the sockets buffer, so neither direction can finish first.
  std::string sent(size_t{12} << 20, '\0');
  for (size_t i = 0; i < sent.size(); i += 97) sent[i] = static_cast<char>(i / 97);
  const auto connection = Connect(address());
  const std::jthread echo([socket = listener_.accept()]() mutable {
    std::string buffer(size_t{1} << 16, '\0');
    for (asio::error_code failure; !failure;) {
      const size_t count = socket.read_some(asio::buffer(buffer), failure);
      if (!failure) asio::write(socket, asio::buffer(buffer, count), failure);
    }
  });
  const std::jthread writer([&] {
    const std::string_view all = sent;
    connection->Write({all.substr(0, 5), "", all.substr(5, 7'000'000), all.substr(7'000'005)});
  });
  std::string received = connection->ReadExactly(3);
  received += connection->ReadExactly(sent.size() - 3);
  EXPECT_TRUE(received == sent);
  connection->Shutdown();
}

TEST_F(TcpTest, SilenceEndsAReadAndAWrite) {
  const auto connection = Connect(address(), {.silence = milliseconds(50)});
  EXPECT_FALSE(connection->WaitReadable(milliseconds(1)));
  EXPECT_EQ(CodeThrownBy([&] { connection->ReadExactly(1); }), kTimeout);
  const std::string megabyte(size_t{1} << 20, 'x');
  const auto flood = [&] {
    for (int i = 0; i < 1000; ++i) connection->Write(megabyte);
  };
  EXPECT_EQ(CodeThrownBy(flood), kTimeout);
}

TEST_F(TcpTest, ShutdownEndsAWaitingRead) {
  const auto connection = Connect(address());
  auto reader = std::async(std::launch::async,
                           [&] { return CodeThrownBy([&] { connection->ReadExactly(1); }); });
  std::this_thread::sleep_for(milliseconds(20));
  connection->Shutdown();
  EXPECT_EQ(reader.get(), kClosed);
  EXPECT_EQ(CodeThrownBy([&] { connection->Write("x"); }), kClosed);
}

TEST_F(TcpTest, AFalseLengthCostsNoMemory) {
  const auto connection = Connect(address());
  listener_.accept().send(asio::buffer("ab", 2));
  EXPECT_TRUE(connection->WaitReadable(milliseconds(5000)));
  EXPECT_EQ(CodeThrownBy([&] { connection->ReadExactly(size_t{1} << 50); }), kClosed);
}

TEST_F(TcpTest, AClosedPortIsRefused) {
  tcp::socket bound(context_, {asio::ip::address_v4::loopback(), 0});
  const Endpoint nobody{"127.0.0.1", bound.local_endpoint().port()};
  EXPECT_EQ(CodeThrownBy([&] { Connect(nobody); }), kRefused);
}

TEST_F(TcpTest, ConnectsByName) {
  EXPECT_EQ(Resolve("localhost").front(), "127.0.0.1");
  EXPECT_EQ(Connect({"localhost", address().port})->peer().host, "localhost");
}

TEST(EndpointTest, ParsesAndSpells) {
  EXPECT_EQ(Endpoint::Parse("host", 7), (Endpoint{"host", 7}));
  EXPECT_EQ(Endpoint::Parse("host:65535", 7), (Endpoint{"host", 65535}));
  EXPECT_EQ(Endpoint::Parse("[::1]:9", 7), (Endpoint{"::1", 9}));
  EXPECT_EQ(Endpoint::Parse("[::1]", 7).ToString(), "[::1]:7");
  for (const char* bad : {"", ":9", "h:", "h:0", "h:65536", "h:9x", "[::1", "[::1]9", "a b"}) {
    EXPECT_EQ(CodeThrownBy([&] { Endpoint::Parse(bad, 7); }), "net.bad_address") << bad;
  }
}

}  // namespace
}  // namespace beehaul::net

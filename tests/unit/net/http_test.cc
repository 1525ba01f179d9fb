#include "net/http.h"

#include <gtest/gtest.h>

#include "unit/net/scripted_connection.h"

namespace beehaul::net {
namespace {

std::string BodyOf(const std::string& response) {
  HttpConnection http(Scripted(response));
  http.Receive();
  return http.ReadToEnd();
}

TEST(HttpTest, WritesCountedAndChunkedRequests) {
  std::string heard;
  HttpConnection http(Scripted("", &heard));
  http.Send({"POST", "/a?b=c", {{"Authorization", BasicAuthorization("ann", "pw")}}}, "hi");
  EXPECT_EQ(std::exchange(heard, ""),
            "POST /a?b=c HTTP/1.1\r\nHost: server.test:1\r\nContent-Length: 2\r\n"
            "Authorization: Basic YW5uOnB3\r\n\r\nhi");
  http.BeginChunks({"PUT", "/"});
  http.SendChunk("0123456789abcdef");
  http.SendChunk("");
  http.EndChunks();
  EXPECT_EQ(heard,
            "PUT / HTTP/1.1\r\nHost: server.test:1\r\nTransfer-Encoding: chunked\r\n\r\n"
            "10\r\n0123456789abcdef\r\n0\r\n\r\n");
}

TEST(HttpTest, AValueCannotAddAHeader) {
  HttpConnection http(Scripted(""));
  for (const HttpRequest& request : std::vector<HttpRequest>{
           {"GET", "/a b"}, {"GET", "/", {{"A", "b\r\nC: d"}}}, {"GET", "/", {{"A: b", "c"}}}}) {
    EXPECT_EQ(CodeThrownBy([&] { http.Send(request); }), "http.bad_request");
  }
}

TEST(HttpTest, ReadsResponsesOneAfterAnother) {
  HttpConnection http(Scripted(
      "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
      "2;x=y\r\nab\r\nA\r\n0123456789\r\n0\r\nTrailer: t\r\n\r\n"
      "HTTP/1.1 307 \r\nLOCATION:  /x \r\nContent-Length: 1\r\nConnection: close\r\n\r\nz"));
  EXPECT_EQ(http.Receive().status, 200);
  EXPECT_FALSE(http.IsReusable());
  EXPECT_EQ(http.ReadToEnd(), "ab0123456789");
  EXPECT_TRUE(http.IsReusable());
  EXPECT_EQ(http.Receive().Header("location"), "/x");
  EXPECT_EQ(http.ReadToEnd(), "z");
  EXPECT_FALSE(http.IsReusable());
  EXPECT_EQ(BodyOf("HTTP/1.0 200 OK\r\n\r\nuntil the end"), "until the end");
}

TEST(HttpTest, ABodyCutShortIsAnError) {
  const std::string chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  EXPECT_EQ(CodeThrownBy([] { BodyOf("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab"); }),
            kClosed);
  EXPECT_EQ(CodeThrownBy([&] { BodyOf(chunked + "2\r\nab\r\n"); }), kClosed);
  EXPECT_EQ(CodeThrownBy([&] { BodyOf(chunked + "2\r\nabc\r\n0\r\n\r\n"); }), kNotHttp);
}

TEST(HttpTest, RefusesWhatIsNotHttp) {
  for (const std::string& bad : std::vector<std::string>{
           "SSH-2.0-OpenSSH\r\n", "HTTP/1.1 abc\r\n\r\n", "HTTP/1.1 200 OK\r\nnameless\r\n\r\n",
           "HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n",
           "HTTP/1.1 200 OK\r\nA: " + std::string(70'000, 'a')}) {
    EXPECT_EQ(CodeThrownBy([&] { BodyOf(bad); }), kNotHttp) << bad.substr(0, 40);
  }
}

}  // namespace
}  // namespace beehaul::net

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/connection.h"

namespace beehaul::net {

// What came back is not HTTP, or breaks its rules. ErrorKind::kUnreachable.
inline constexpr const char* kNotHttp = "http.bad_response";

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method;
  std::string target;   // the path and query, already percent-encoded
  HttpHeaders headers;  // besides Host and those that frame the body
};

struct HttpResponse {
  int status = 0;
  HttpHeaders headers;  // names in lower case

  // The first of this name, which is in lower case.
  std::optional<std::string> Header(std::string_view name) const;
};

// HTTP/1.1 over one connection, one exchange at a time. Bodies stream both ways: Read() gives the
// current response's, and throws kClosed if it is cut short. Redirects are the caller's to follow.
class HttpConnection final : public InputStream {
 public:
  explicit HttpConnection(std::unique_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  // A line break in any part of `request` is a usage Error.
  void Send(const HttpRequest& request, std::string_view body = {});
  // For a body of unknown length.
  void BeginChunks(const HttpRequest& request);
  void SendChunk(std::string_view bytes);
  void EndChunks();

  HttpResponse Receive();
  size_t Read(std::span<char> into) override;

  // Whether the last body was read to its end and the server has kept the connection open.
  bool IsReusable();
  Connection& connection() { return *connection_; }

 private:
  enum class Body { kNone, kCounted, kChunked, kUntilClosed };

  std::string Head(const HttpRequest& request, std::string_view framing) const;
  std::string ReadLine();
  HttpHeaders ReadHeaders();
  void OpenChunk();
  uint64_t ParseLength(std::string_view text, int base) const;

  std::unique_ptr<Connection> connection_;
  Body body_ = Body::kNone;
  uint64_t remaining_ = 0;  // of the body or of its current chunk
  bool keep_alive_ = true;
};

// The value of an Authorization header. It reveals the password to whoever sees the request.
std::string BasicAuthorization(std::string_view user, std::string_view password);

}  // namespace beehaul::net

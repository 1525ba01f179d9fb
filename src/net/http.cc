#include "net/http.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/base64.h"
#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul::net {
namespace {

constexpr size_t kMaxHttpLine = size_t{64} << 10;
constexpr size_t kMaxHttpHeaders = 200;
constexpr int kMaxInterimResponses = 10;

Error NotHttp(const Connection& connection, std::string_view why) {
  return Error(ErrorKind::kUnreachable, kNotHttp, "the server's answer is not valid HTTP")
      .With("server", connection.peer().ToString())
      .With("cause", std::string(why));
}

void RequireOneLine(std::string_view text, std::string_view forbidden) {
  const auto is_bad = [&](unsigned char c) {
    return c < ' ' || forbidden.find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::any_of(text, is_bad)) {
    throw Error(ErrorKind::kUsage, "http.bad_request",
                "an HTTP path or header holds a character that it may not");
  }
}

}  // namespace

std::optional<std::string> HttpResponse::Header(std::string_view name) const {
  const auto found = std::ranges::find(headers, name, &HttpHeaders::value_type::first);
  return found == headers.end() ? std::nullopt : std::optional(found->second);
}

std::string HttpConnection::Head(const HttpRequest& request, std::string_view framing) const {
  RequireOneLine(request.target, " ");
  std::string head = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n{}\r\n", request.method,
                                 request.target, connection_->peer().ToString(), framing);
  for (const auto& [name, value] : request.headers) {
    RequireOneLine(name, " :");
    RequireOneLine(value, "");
    head += fmt::format("{}: {}\r\n", name, value);
  }
  return head + "\r\n";
}

void HttpConnection::Send(const HttpRequest& request, std::string_view body) {
  keep_alive_ = false;
  connection_->Write({Head(request, fmt::format("Content-Length: {}", body.size())), body});
}

void HttpConnection::BeginChunks(const HttpRequest& request) {
  keep_alive_ = false;
  connection_->Write(Head(request, "Transfer-Encoding: chunked"));
}

void HttpConnection::SendChunk(std::string_view bytes) {
  if (!bytes.empty()) connection_->Write({fmt::format("{:x}\r\n", bytes.size()), bytes, "\r\n"});
}

void HttpConnection::EndChunks() { connection_->Write("0\r\n\r\n"); }

std::string HttpConnection::ReadLine() {
  std::string line;
  for (char c = 0; connection_->ReadExactly(std::span(&c, 1)), c != '\n';) {
    if (line.size() == kMaxHttpLine) throw NotHttp(*connection_, "a line is over 64 KiB long");
    line += c;
  }
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

HttpHeaders HttpConnection::ReadHeaders() {
  HttpHeaders headers;
  for (std::string line; !(line = ReadLine()).empty();) {
    const size_t colon = line.find(':');
    if (colon == std::string::npos) throw NotHttp(*connection_, "a header has no name");
    if (headers.size() == kMaxHttpHeaders) throw NotHttp(*connection_, "it has too many headers");
    headers.emplace_back(Lowercase(line.substr(0, colon)), Trim(line.substr(colon + 1)));
  }
  return headers;
}

uint64_t HttpConnection::ParseLength(std::string_view text, int base) const {
  uint64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (failure != std::errc() || end != text.data() + text.size()) {
    throw NotHttp(*connection_, Excerpt(text) + " is not a number");
  }
  return number;
}

HttpResponse HttpConnection::Receive() {
  HttpResponse response;
  std::string line;
  for (int interim = 0; response.status < 200; ++interim) {
    if (interim > kMaxInterimResponses) throw NotHttp(*connection_, "no final status came");
    if (connection_->ReadExactly(7) != "HTTP/1." || (line = ReadLine()).size() < 5) {
      throw NotHttp(*connection_, "it does not begin with a status line");
    }
    response = {static_cast<int>(ParseLength(line.substr(2, 3), 10)), ReadHeaders()};
  }

  remaining_ = 0;
  if (response.status == 204 || response.status == 304) {
    body_ = Body::kNone;
  } else if (const auto coding = response.Header("transfer-encoding")) {
    if (Lowercase(*coding) != "chunked") throw NotHttp(*connection_, "its coding is unknown");
    body_ = Body::kChunked;
  } else if (const auto length = response.Header("content-length")) {
    remaining_ = ParseLength(*length, 10);
    body_ = remaining_ > 0 ? Body::kCounted : Body::kNone;
  } else {
    body_ = Body::kUntilClosed;
  }
  keep_alive_ =
      line.front() == '1' && Lowercase(response.Header("connection").value_or("")) != "close";
  return response;
}

void HttpConnection::OpenChunk() {
  const std::string line = ReadLine();
  remaining_ = ParseLength(Trim(std::string_view(line).substr(0, line.find(';'))), 16);
  if (remaining_ > 0) return;
  ReadHeaders();
  body_ = Body::kNone;
}

size_t HttpConnection::Read(std::span<char> into) {
  if (body_ == Body::kUntilClosed) return connection_->Read(into);
  if (body_ == Body::kChunked && remaining_ == 0) OpenChunk();
  if (body_ == Body::kNone) return 0;

  into = into.first(std::min<uint64_t>(into.size(), remaining_));
  connection_->ReadExactly(into);
  remaining_ -= into.size();
  if (remaining_ == 0 && body_ == Body::kCounted) body_ = Body::kNone;
  if (remaining_ == 0 && body_ == Body::kChunked && !ReadLine().empty()) {
    throw NotHttp(*connection_, "a chunk is longer than it says");
  }
  return into.size();
}

bool HttpConnection::IsReusable() {
  return keep_alive_ && body_ == Body::kNone && !connection_->WaitReadable({});
}

std::string BasicAuthorization(std::string_view user, std::string_view password) {
  return "Basic " + EncodeBase64(fmt::format("{}:{}", user, password));
}

}  // namespace beehaul::net

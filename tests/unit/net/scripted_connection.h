#pragma once

#include <memory>
#include <string>
#include <utility>

#include "beehaul/error.h"
#include "net/connection.h"

namespace beehaul::net {

// A server that says `script` whatever it is told, and then hangs up.
class ScriptedConnection final : public Connection {
 public:
  explicit ScriptedConnection(std::string script, std::string* heard = nullptr)
      : script_(std::move(script)), heard_(heard) {}

  size_t Read(std::span<char> into) override { return script_.Read(into); }
  void Write(std::span<const std::string_view> parts) override {
    if (heard_ == nullptr) return;
    for (const std::string_view part : parts) heard_->append(part);
  }
  bool WaitReadable(std::chrono::milliseconds /*limit*/) override { return false; }
  void Shutdown() noexcept override {}
  void SetSilenceLimit(std::chrono::milliseconds /*limit*/) override {}
  const Endpoint& peer() const override { return peer_; }

 private:
  MemoryInput script_;
  std::string* heard_;
  Endpoint peer_{"server.test", 1};
};

inline std::unique_ptr<Connection> Scripted(std::string script, std::string* heard = nullptr) {
  return std::make_unique<ScriptedConnection>(std::move(script), heard);
}

// The code of the Error that `action` throws, or "none".
template <typename Action>
std::string CodeThrownBy(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code();
  }
  return "none";
}

}  // namespace beehaul::net

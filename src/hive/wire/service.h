#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "hive/wire/channel.h"
#include "hive/wire/messages_types.h"

namespace beehaul::hive {

// Thrift's binary protocol over a channel.
class Service {
 public:
  explicit Service(std::unique_ptr<Channel> channel) : channel_(std::move(channel)) {}

  // The reply's status is the caller's to check. After a throw, the service is broken for good.
  template <typename Reply>
  Reply Call(const std::string& method, const apache::thrift::TBase& request) {
    Reply reply;
    Exchange(method, request, reply);
    return reply;
  }

  bool broken() const { return broken_; }
  Channel& channel() { return *channel_; }

 private:
  void Exchange(const std::string& method, const apache::thrift::TBase& request,
                apache::thrift::TBase& reply);

  std::unique_ptr<Channel> channel_;
  int32_t sequence_ = 0;
  bool broken_ = false;
};

// Neither an error nor an invalid handle.
inline bool Succeeded(const wire::Status& status) { return status.code >= 0 && status.code <= 2; }

}  // namespace beehaul::hive

#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "hive/connect.h"
#include "hive/wire/channel.h"

namespace beehaul::hive {

// A channel to one server, and who we are on it.
struct Line {
  std::unique_ptr<Channel> channel;
  std::string address;
  std::string user;
  bool names_user_in_session = false;  // NOSASL has no login of its own
};

// Connects to each of the URL's servers in turn, until `greet` returns for one. `greet` makes the
// first call, which is where some disagreements about the transport show.
void Dial(const ConnectOptions& options, const Runtime& runtime,
          const std::function<void(Line)>& greet);

// How long a server may stay silent during a call: socketTimeout, else `otherwise`.
std::chrono::milliseconds SilenceLimit(const HiveUrl& url, std::chrono::milliseconds otherwise);

}  // namespace beehaul::hive

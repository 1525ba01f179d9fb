#pragma once

#include <memory>

namespace beehaul::net {

template <auto Free>
struct OpenSslDeleter {
  void operator()(auto* object) const { Free(object); }
};

template <typename Object, auto Free>
using OpenSslHandle = std::unique_ptr<Object, OpenSslDeleter<Free>>;

}  // namespace beehaul::net

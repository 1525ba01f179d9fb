#pragma once

#include <string>
#include <utility>

namespace beehaul {

/// A password or key. It has no conversion to text, so it cannot reach a message by accident.
class Secret {
 public:
  Secret() = default;
  explicit Secret(std::string value) : value_(std::move(value)) {}

  /// The first line of a local file, without its line end.
  static Secret FromFile(const std::string& path);

  const std::string& Reveal() const { return value_; }
  bool empty() const { return value_.empty(); }

 private:
  std::string value_;
};

}  // namespace beehaul

#pragma once

#include <string>

#include "source/database/odbc/libodbc.h"

namespace beehaul::database::odbc {

class Handle {
 public:
  // `place` is for messages.
  Handle(Small kind, const Handle* parent, std::string place);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { Library::Get().FreeHandle(kind_, raw_); }

  void* raw() const { return raw_; }
  const std::string& place() const { return place_; }

  // Throws the driver's complaint if a call on this handle failed. False for "no data".
  bool Check(Small result) const;
  [[noreturn]] void Fail() const;

 private:
  Small kind_;
  void* raw_ = nullptr;
  std::string place_;
};

}  // namespace beehaul::database::odbc

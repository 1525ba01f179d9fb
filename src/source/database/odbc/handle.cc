#include "source/database/odbc/handle.h"

#include <array>

#include "source/database/errors.h"

namespace beehaul::database::odbc {

Handle::Handle(Small kind, const Handle* parent, std::string place)
    : kind_(kind), place_(std::move(place)) {
  const Small result =
      Library::Get().AllocHandle(kind, parent != nullptr ? parent->raw_ : nullptr, &raw_);
  (parent != nullptr ? parent : this)->Check(result);
}

bool Handle::Check(Small result) const {
  if (result < 0) Fail();
  return result != kNoData;
}

void Handle::Fail() const {
  std::array<char, 6> state{"HY000"};
  std::array<char, 1024> message{"the driver gave no reason"};
  int native_code = 0;
  Small length = 0;
  Library::Get().GetDiagRec(kind_, raw_, 1, state.data(), &native_code, message.data(),
                            message.size(), &length);
  const std::string_view text = message.data();
  // PostgreSQL's driver reports a refused login as a failure to connect.
  const bool is_login = text.find("authentication failed") != std::string_view::npos ||
                        text.find("no password supplied") != std::string_view::npos;
  throw DatabaseError(is_login ? "28000" : SharperState(state.data(), native_code), text, place_);
}

}  // namespace beehaul::database::odbc

#pragma once

#include <cstdint>
#include <string>

#include "base/runtime.h"
#include "source/database/selection.h"

namespace beehaul::database {

// The rows that one incremental load took: those whose column is in (above, up_to].
struct Increment {
  std::string above;  // empty for the first load
  std::string up_to;  // empty until there has been a row
  uint64_t rows = 0;

  // Marks are stored data: "1|above|up_to|rows", where 1 is the format's version.
  static Increment FromMark(const std::string& mark);
  std::string ToMark() const;
};

// Chooses the rows that follow `last` and narrows the selection to them. It waits until no open
// transaction can still add to them, where the database tells; and throws if rows have appeared
// among `last`'s since those were loaded.
Increment NarrowToIncrement(Connection& connection, Selection& selection, const std::string& column,
                            const Increment& last, const Runtime& runtime);

}  // namespace beehaul::database

#pragma once

#include <string_view>

namespace beehaul::database::odbc {

// How a driver departs from what the standard, or common sense, would have.
struct Quirks {
  std::string_view dbms;              // begins its SQL_DBMS_NAME
  std::string_view attributes;        // must be in the connection string
  std::string_view settings;          // a statement to begin the session with
  bool narrow_text_is_utf8 = false;   // else text is fetched as UTF-16, which no locale can spoil
  bool lengths_are_declared = false;  // else a reported varchar length may be a guess
  bool refetches_in_blocks = false;   // a value that outgrew its buffer can be fetched again
  bool moments_as_text = false;       // as structs, impossible dates turn into something else
  bool dates_have_times = false;
  bool numbers_may_be_unsized = false;  // NUMBER and FLOAT are decimal, though reported as binary
  bool statements_are_snapshots = false;
  std::string_view moment_cast;  // where the driver would spoil them as text too
  bool is_mysql = false;
};

const Quirks& QuirksOf(std::string_view dbms_name);

}  // namespace beehaul::database::odbc

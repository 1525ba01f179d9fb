#pragma once

#include <cstdint>

#include "base/os/shared_library.h"

// The part of ODBC 3 that we use, under its own names less "SQL". Handles are all void* here.
namespace beehaul::database::odbc {

using Small = int16_t;
using Length = int64_t;

inline constexpr Small kEnvironment = 1;
inline constexpr Small kConnection = 2;
inline constexpr Small kStatement = 3;

inline constexpr Small kNoData = 100;
inline constexpr Small kTerminated = -3;
inline constexpr Length kNullData = -1;

struct Timestamp {
  int16_t year;
  uint16_t month, day, hour, minute, second;
  uint32_t nanos;
};

// What a value is fetched as.
enum class CType : int16_t {
  kChar = 1,
  kFloat = 7,
  kDouble = 8,
  kTimestamp = 93,
  kBinary = -2,
  kWideChar = -8,
  kShort = -15,
  kLong = -16,
  kBigint = -25,
};

struct Library {
  static const Library& Get() {
    static const Library kLoaded;
    return kLoaded;
  }

  const os::SharedLibrary library{"libodbc.so.2", "odbc32.dll", "install unixODBC (libodbc2)"};

#define BEEHAUL_ODBC(name, ...) \
  Small (*const name)(__VA_ARGS__) = library.Function<Small(__VA_ARGS__)>("SQL" #name)
  BEEHAUL_ODBC(AllocHandle, Small, void*, void**);
  BEEHAUL_ODBC(FreeHandle, Small, void*);
  BEEHAUL_ODBC(SetEnvAttr, void*, int, intptr_t, int);
  BEEHAUL_ODBC(SetConnectAttr, void*, int, intptr_t, int);
  BEEHAUL_ODBC(SetStmtAttr, void*, int, intptr_t, int);
  BEEHAUL_ODBC(DriverConnect, void*, void*, const char*, Small, char*, Small, Small*, Small);
  BEEHAUL_ODBC(Disconnect, void*);
  BEEHAUL_ODBC(GetInfo, void*, Small, void*, Small, Small*);
  BEEHAUL_ODBC(GetDiagRec, Small, void*, Small, char*, int*, char*, Small, Small*);
  BEEHAUL_ODBC(Prepare, void*, const char*, int);
  BEEHAUL_ODBC(Execute, void*);
  BEEHAUL_ODBC(ExecDirect, void*, const char*, int);
  BEEHAUL_ODBC(PrimaryKeys, void*, const char*, Small, const char*, Small, const char*, Small);
  BEEHAUL_ODBC(NumResultCols, void*, Small*);
  BEEHAUL_ODBC(DescribeCol, void*, Small, char*, Small, Small*, Small*, Length*, Small*, Small*);
  BEEHAUL_ODBC(ColAttribute, void*, Small, Small, char*, Small, Small*, Length*);
  BEEHAUL_ODBC(BindCol, void*, Small, CType, void*, Length, Length*);
  BEEHAUL_ODBC(Fetch, void*);
  BEEHAUL_ODBC(SetPos, void*, Length, Small, Small);
  BEEHAUL_ODBC(GetData, void*, Small, CType, void*, Length, Length*);
  BEEHAUL_ODBC(Cancel, void*);
#undef BEEHAUL_ODBC
};

}  // namespace beehaul::database::odbc

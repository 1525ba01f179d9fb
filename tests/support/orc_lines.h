#pragma once

#include "base/os/file.h"
#include "format/orc/file_reader.h"
#include "support/text_rows.h"

namespace beehaul::test {

// The rows of a local ORC file.
inline Lines OrcLines(const std::string& path) {
  const orc::FileReader file(os::OpenRandom(path), path);
  Lines lines;
  for (const auto rows = file.Read({}); const auto batch = rows->Next();) {
    AddLines(file.tail().schema, *batch, lines);
  }
  return lines;
}

}  // namespace beehaul::test

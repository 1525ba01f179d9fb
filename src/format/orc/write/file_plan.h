#pragma once

#include <cstdint>
#include <vector>

#include "beehaul/orc_options.h"
#include "beehaul/schema.h"
#include "format/orc/file_writer.h"

namespace beehaul::orc {

struct ColumnPlan {
  const Type* type = nullptr;
  std::vector<uint32_t> children;
  bool bloom = false;
};

// What is fixed for a whole file, and shared by every thread that works on it.
struct FilePlan {
  FilePlan(Schema schema, OrcOptions file_options, Provenance file_provenance);
  FilePlan(const FilePlan&) = delete;
  FilePlan& operator=(const FilePlan&) = delete;

  Type root;
  OrcOptions options;
  Provenance provenance;
  std::vector<ColumnPlan> columns;  // by ORC's column number
  std::vector<uint32_t> fields;     // the number of each of a batch's columns
};

}  // namespace beehaul::orc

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

  // Hive before 2.3 cannot read a file that has the newer kind, which is the only one that the C++
  // reader uses. So that kind is kept for the codecs that those releases cannot read anyway.
  StreamKind bloom_stream() const {
    const bool newer = options.codec == Codec::kLz4 || options.codec == Codec::kZstd;
    return newer ? StreamKind::kBloomFilterUtf8 : StreamKind::kBloomFilter;
  }

  Type root;
  OrcOptions options;
  Provenance provenance;
  std::vector<ColumnPlan> columns;  // by ORC's column number
  std::vector<uint32_t> fields;     // the number of each of a batch's columns
};

}  // namespace beehaul::orc

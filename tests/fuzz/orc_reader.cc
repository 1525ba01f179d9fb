// Feeds damaged ORC files to the reader, which must give rows or an Error.
//
// An input that starts with "ORC" is a whole file. Any other is a list of edits to a sample file,
// so that the fuzzer reaches the decoders with no corpus to start from.

#include <cstdint>
#include <string>
#include <vector>

#include "column/digest.h"
#include "column/print.h"
#include "format/orc/file_reader.h"
#include "unit/format/orc/read/sample_file.h"

namespace beehaul::orc {
namespace {

std::string EditedSample(std::string_view edits) {
  // Half are uncompressed, since most edits to a compressed chunk only make it fail to decompress.
  static const std::vector<std::string> kSamples = [] {
    std::vector<std::string> files;
    for (const Codec codec : {Codec::kZlib, Codec::kSnappy, Codec::kLz4, Codec::kZstd}) {
      files.push_back(SampleFile({.codec = codec}, 200));
      files.push_back(SampleFile({.codec = Codec::kNone}, 100 * files.size()));
    }
    return files;
  }();
  const auto byte = [edits](size_t i) { return static_cast<uint8_t>(edits[i]); };
  std::string file = kSamples.at(byte(0) % kSamples.size());
  for (size_t i = 1; i + 2 < edits.size(); i += 3) {
    file[(byte(i) << 8 | byte(i + 1)) % file.size()] = edits[i + 2];
  }
  return file;
}

void ReadSomeRows(const FileReader& file, Values values) {
  const Schema& schema = file.tail().schema;
  const auto reader = file.Read({.values = values, .batch_rows = 700, .memory_limit = 16 << 20});
  RowDigest digest;
  // A small file may honestly hold billions of rows.
  for (int batches = 0; batches < 8; ++batches) {
    const std::optional<Batch> batch = reader->Next();
    if (!batch) return;
    digest.Add(schema, *batch);
    for (size_t i = 0; i < schema.fields.size() && values == Values::kWallClock; ++i) {
      ValueText(schema.fields[i].type, batch->columns[i], batch->rows - 1);
    }
  }
}

}  // namespace
}  // namespace beehaul::orc

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace beehaul;
  if (size == 0) return 0;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  std::string bytes =
      input.starts_with(orc::kMagic) ? std::string(input) : orc::EditedSample(input);
  try {
    const orc::FileReader file(std::make_shared<MemoryInput>(std::move(bytes)), "fuzzed.orc");
    orc::ReadSomeRows(file, size % 4 == 0 ? orc::Values::kStored : orc::Values::kWallClock);
    file.ReadStripeStatistics();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kInternal) throw;
  }
  return 0;
}

#include "sink/route.h"

#include <cstring>
#include <unordered_map>

#include "column/gather.h"
#include "column/print.h"
#include "column/text_arena.h"

namespace beehaul {
namespace {

// A key is each value's length and then its text.
using ValueLength = uint32_t;

// Numbers the rows' partitions by first appearance, and counts each one's rows in Run::end.
Buffer<uint32_t> NumberPartitions(const Layout& layout, const Batch& batch,
                                  std::vector<RoutedBatch::Run>& runs) {
  const std::vector<Field>& keys = layout.partition_keys.fields;
  const Column* columns = &batch.columns[layout.columns.fields.size()];
  std::vector<ValuePrinter> printers;
  printers.reserve(keys.size());
  for (const Field& field : keys) printers.push_back(PrinterFor(field.type));

  Buffer<uint32_t> numbers(batch.rows);
  Column key_owner;
  TextArena arena;
  std::unordered_map<std::string_view, uint32_t> known;
  Bytes key;
  uint32_t number = 0;
  for (size_t row = 0; row < batch.rows; ++row) {
    key.clear();
    for (size_t k = 0; k < keys.size(); ++k) {
      key.extend(sizeof(ValueLength));
      const size_t start = key.size();
      if (!columns[k].IsNull(row)) printers[k](keys[k].type, columns[k], row, key);
      const auto length = static_cast<ValueLength>(key.size() - start);
      std::memcpy(&key[start - sizeof length], &length, sizeof length);
    }
    if (runs.empty() || runs[number].key != View(key)) {
      auto place = known.find(View(key));
      if (place == known.end()) {
        place = known.emplace(arena.Keep(View(key), key_owner), runs.size()).first;
        runs.push_back({std::string(View(key))});
      }
      number = place->second;
    }
    numbers[row] = number;
    ++runs[number].end;
  }
  return numbers;
}

}  // namespace

RoutedBatch Route(const Layout& layout, const Batch& batch) {
  RoutedBatch routed;
  const Buffer<uint32_t> numbers = NumberPartitions(layout, batch, routed.runs);
  uint32_t next = 0;
  for (RoutedBatch::Run& run : routed.runs) {
    run.begin = next;
    next += std::exchange(run.end, next);
  }
  Buffer<RowRef> order(batch.rows);
  for (uint32_t row = 0; row < batch.rows; ++row) order[routed.runs[numbers[row]].end++] = {0, row};
  const Batch* source = &batch;
  routed.batch = Gather(layout.columns, {&source, 1}, order);
  routed.memory = MemoryOf(routed.batch);
  return routed;
}

PartitionValues DecodePartition(std::string_view key) {
  PartitionValues values;
  while (!key.empty()) {
    ValueLength length = 0;
    std::memcpy(&length, key.data(), sizeof length);
    values.emplace_back();
    if (length != 0) values.back() = key.substr(sizeof length, length);
    key.remove_prefix(sizeof length + length);
  }
  return values;
}

}  // namespace beehaul

#include "column/gather.h"

#include <algorithm>

#include "column/text_arena.h"

namespace beehaul {
namespace {

using Sources = std::span<const Column* const>;

template <typename T>
void GatherArray(Buffer<T> Column::* array, Sources sources, std::span<const RowRef> rows,
                 Column& out) {
  T* next = (out.*array).extend(rows.size());
  if (sources.size() == 1) {
    const T* values = (sources[0]->*array).data();
    for (const RowRef ref : rows) *next++ = values[ref.row];
    return;
  }
  for (const RowRef ref : rows) *next++ = (sources[ref.source]->*array)[ref.row];
}

void GatherPresence(Sources sources, std::span<const RowRef> rows, Column& out) {
  if (std::ranges::all_of(sources, [](const Column* c) { return c->present.empty(); })) return;
  uint8_t* next = out.present.extend(rows.size());
  for (const RowRef ref : rows) *next++ = sources[ref.source]->IsNull(ref.row) ? 0 : 1;
}

void GatherTexts(Sources sources, std::span<const RowRef> rows, Column& out) {
  GatherArray(&Column::texts, sources, rows, out);
  size_t bytes = 0;
  for (size_t row = 0; row < out.size; ++row) {
    if (out.IsNull(row)) out.texts[row] = {};
    bytes += out.texts[row].size();
  }
  TextArena arena(bytes);
  for (std::string_view& text : out.texts) text = arena.Keep(text, out);
}

void GatherChildren(const Type& type, Sources sources, std::span<const RowRef> rows, Column& out) {
  std::vector<const Column*> children(sources.size());
  for (size_t c = 0; c < type.children.size(); ++c) {
    for (size_t s = 0; s < sources.size(); ++s) children[s] = &sources[s]->children[c];
    out.children.push_back(Gather(type.children[c].type, children, rows));
  }
}

void GatherRepeated(const Type& type, Sources sources, std::span<const RowRef> rows, Column& out) {
  std::vector<RowRef> elements;
  out.offsets.push_back(0);
  for (const RowRef ref : rows) {
    const Column& source = *sources[ref.source];
    const int64_t end = source.offsets[source.IsNull(ref.row) ? ref.row : ref.row + 1];
    for (int64_t element = source.offsets[ref.row]; element < end; ++element) {
      elements.push_back({ref.source, static_cast<uint32_t>(element)});
    }
    out.offsets.push_back(static_cast<int64_t>(elements.size()));
  }
  GatherChildren(type, sources, elements, out);
}

class KeptRowOrigins final : public RowOrigins {
 public:
  KeptRowOrigins(std::shared_ptr<const RowOrigins> all, std::vector<RowRef> kept)
      : all_(std::move(all)), kept_(std::move(kept)) {}
  RowOrigin Locate(size_t row) const override { return all_->Locate(kept_[row].row); }

 private:
  std::shared_ptr<const RowOrigins> all_;
  std::vector<RowRef> kept_;
};

size_t MemoryOf(const Column& column) {
  size_t bytes = sizeof column + column.present.size() + (4 * column.nanos.size()) +
                 (8 * (column.integers.size() + column.reals.size() + column.offsets.size())) +
                 (16 * (column.wide_decimals.size() + column.texts.size()));
  for (const std::string_view text : column.texts) bytes += text.size();
  for (const Column& child : column.children) bytes += MemoryOf(child);
  return bytes;
}

}  // namespace

Column Gather(const Type& type, Sources sources, std::span<const RowRef> rows) {
  Column out{.size = rows.size()};
  GatherPresence(sources, rows, out);
  switch (StorageOf(type)) {
    case Storage::kTimestamp:
      GatherArray(&Column::nanos, sources, rows, out);
      [[fallthrough]];
    case Storage::kInteger:
      GatherArray(&Column::integers, sources, rows, out);
      break;
    case Storage::kWideDecimal:
      GatherArray(&Column::wide_decimals, sources, rows, out);
      break;
    case Storage::kReal:
      GatherArray(&Column::reals, sources, rows, out);
      break;
    case Storage::kText:
      GatherTexts(sources, rows, out);
      break;
    case Storage::kUnion:
      GatherArray(&Column::integers, sources, rows, out);
      [[fallthrough]];
    case Storage::kStruct:
      GatherChildren(type, sources, rows, out);
      break;
    case Storage::kRepeated:
      GatherRepeated(type, sources, rows, out);
      break;
  }
  return out;
}

Batch Gather(const Schema& schema, std::span<const Batch* const> sources,
             std::span<const RowRef> rows) {
  Batch out{.rows = rows.size()};
  out.columns.reserve(schema.fields.size());
  std::vector<const Column*> columns(sources.size());
  for (size_t c = 0; c < schema.fields.size(); ++c) {
    for (size_t s = 0; s < sources.size(); ++s) columns[s] = &sources[s]->columns[c];
    out.columns.push_back(Gather(schema.fields[c].type, columns, rows));
  }
  return out;
}

Batch WithoutRows(const Schema& schema, const Batch& batch, std::span<const size_t> dropped) {
  std::vector<RowRef> kept;
  for (uint32_t row = 0; row < batch.rows; ++row) {
    if (!dropped.empty() && dropped.front() == row) {
      dropped = dropped.subspan(1);
    } else {
      kept.push_back({0, row});
    }
  }
  const Batch* source = &batch;
  Batch out = Gather(schema, {&source, 1}, kept);
  out.origins = std::make_shared<KeptRowOrigins>(batch.origins, std::move(kept));
  return out;
}

Column NullColumn(const Type& type, size_t rows) {
  Column out{.size = rows};
  out.present.assign(rows, 0);
  const Storage storage = StorageOf(type);
  switch (storage) {
    case Storage::kTimestamp:
      out.nanos.assign(rows, 0);
      [[fallthrough]];
    case Storage::kInteger:
    case Storage::kUnion:
      out.integers.assign(rows, 0);
      break;
    case Storage::kWideDecimal:
      out.wide_decimals.assign(rows, 0);
      break;
    case Storage::kReal:
      out.reals.assign(rows, 0);
      break;
    case Storage::kText:
      out.texts.assign(rows, EmptyText());
      break;
    case Storage::kRepeated:
      out.offsets.assign(rows + 1, 0);
      break;
    case Storage::kStruct:
      break;
  }
  for (const Field& child : type.children) {
    out.children.push_back(NullColumn(child.type, storage == Storage::kRepeated ? 0 : rows));
  }
  return out;
}

size_t MemoryOf(const Batch& batch) {
  size_t bytes = 0;
  for (const Column& column : batch.columns) bytes += MemoryOf(column);
  return bytes;
}

}  // namespace beehaul

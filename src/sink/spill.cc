#include "sink/spill.h"

#include <cstring>

#include "beehaul/error.h"
#include "codec/compression.h"

namespace beehaul {
namespace {

// Calls `visit` on each array that can be copied as it lies.
template <typename AnyColumn, typename Visit>
void VisitPlainArrays(AnyColumn& column, Visit visit) {
  visit(column.present);
  visit(column.integers);
  visit(column.wide_decimals);
  visit(column.reals);
  visit(column.nanos);
  visit(column.offsets);
}

void Pack(const std::vector<Column>& columns, Bytes& out) {
  const auto put_count = [&](size_t count) {
    const auto narrow = static_cast<uint32_t>(count);
    std::memcpy(out.extend(sizeof narrow), &narrow, sizeof narrow);
  };
  put_count(columns.size());
  for (const Column& column : columns) {
    put_count(column.size);
    VisitPlainArrays(column, [&](const auto& array) {
      put_count(array.size());
      out.append({reinterpret_cast<const char*>(array.data()), array.size() * sizeof array[0]});
    });
    put_count(column.texts.size());
    for (const std::string_view text : column.texts) put_count(text.size());
    for (const std::string_view text : column.texts) out.append(text);
    Pack(column.children, out);
  }
}

uint32_t TakeCount(const char*& next) {
  uint32_t count = 0;
  std::memcpy(&count, next, sizeof count);
  next += sizeof count;
  return count;
}

std::vector<Column> Unpack(const char*& next, const std::shared_ptr<Bytes>& owner) {
  std::vector<Column> columns(TakeCount(next));
  for (Column& column : columns) {
    column.size = TakeCount(next);
    VisitPlainArrays(column, [&](auto& array) {
      array.resize(TakeCount(next));
      const size_t bytes = array.size() * sizeof array[0];
      if (bytes != 0) std::memcpy(array.data(), next, bytes);
      next += bytes;
    });
    column.texts.resize(TakeCount(next));
    const char* lengths = next;
    next += column.texts.size() * sizeof(uint32_t);
    for (std::string_view& text : column.texts) {
      text = {next, TakeCount(lengths)};
      next += text.size();
    }
    if (!column.texts.empty()) column.text_owners.push_back(owner);
    column.children = Unpack(next, owner);
  }
  return columns;
}

}  // namespace

Spill::Ticket Spill::Put(const Batch& batch) {
  Bytes packed;
  Pack(batch.columns, packed);
  Bytes stored;
  CompressBlock(Codec::kLz4, View(packed), stored);

  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = os::CreateScratchFile();
  file_->Write(View(stored));
  return {std::exchange(size_, size_ + stored.size()), stored.size(), packed.size()};
}

Batch Spill::Get(const Ticket& ticket) const {
  Bytes stored(ticket.stored_bytes);
  file_->ReadAt(ticket.offset, stored);
  const auto packed = std::make_shared<Bytes>(ticket.bytes);
  if (DecompressBlock(Codec::kLz4, View(stored), *packed) != ticket.bytes) {
    throw Error(ErrorKind::kInternal, "fs.io",
                "rows set aside in a temporary file came back damaged");
  }
  const char* next = packed->data();
  Batch batch{.columns = Unpack(next, packed)};
  batch.rows = batch.columns.front().size;
  return batch;
}

}  // namespace beehaul

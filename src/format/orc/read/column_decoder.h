#pragma once

#include <memory>
#include <optional>

#include "beehaul/batch.h"
#include "format/orc/read/run_decoders.h"
#include "format/orc/read/stripe_streams.h"

namespace beehaul::orc {

// Decodes the values of a type that has no parts. ORC stores nothing for a NULL, so these know
// nothing of them.
class ValueDecoder {
 public:
  virtual ~ValueDecoder() = default;
  // Leaves exactly `count` values in the arrays that the type's Storage names.
  virtual void Read(size_t count, Column& out) = 0;
};

std::unique_ptr<ValueDecoder> MakeNumberDecoder(const Type& type, size_t column,
                                                StripeStreams& stripe);
std::unique_ptr<ValueDecoder> MakeTextDecoder(const Type& type, size_t column,
                                              StripeStreams& stripe);

// How many column numbers a type takes.
size_t CountColumns(const Type& type);

// Decodes one column of one stripe, with its NULLs and everything nested in it.
class ColumnDecoder {
 public:
  ColumnDecoder(const Type& type, size_t column, StripeStreams& stripe);

  // `parent_present` is empty, or has a zero for each row that the parent left out.
  void Read(size_t rows, std::span<const uint8_t> parent_present, Column& out);

 private:
  size_t ReadPresent(std::span<const uint8_t> parent_present, Column& out);
  void ReadLeaf(size_t values, Column& out);
  void ReadRepeated(size_t values, Column& out);
  void ReadUnion(size_t values, Column& out);

  StripeStreams& stripe_;
  Storage storage_;
  std::optional<BitDecoder> present_;
  std::unique_ptr<ValueDecoder> values_;
  std::optional<IntegerDecoder> lengths_;
  std::optional<ByteDecoder> tags_;
  std::vector<ColumnDecoder> children_;
};

}  // namespace beehaul::orc

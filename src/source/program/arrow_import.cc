#include "source/program/arrow_import.h"

#include <charconv>
#include <cstring>
#include <optional>

#include "base/strings.h"
#include "beehaul/error.h"
#include "column/calendar.h"
#include "column/gather.h"
#include "column/text_arena.h"

namespace beehaul::program {
namespace {

// The numbers after the colon of "d:15,2" or "w:16", padded with zeros.
std::vector<int> FormatNumbers(std::string_view format) {
  std::vector<int> numbers;
  for (const std::string_view part : SplitAt(format.substr(format.find(':') + 1), ',')) {
    std::from_chars(part.data(), part.data() + part.size(), numbers.emplace_back());
  }
  numbers.resize(3);
  return numbers;
}

// Arrow only recommends that buffers be aligned.
template <typename T>
T ValueAt(const void* buffer, int64_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + (index * sizeof value), sizeof value);
  return value;
}

bool BitAt(const void* bits, int64_t index) {
  return ((ValueAt<uint8_t>(bits, index / 8) >> (index % 8)) & 1) != 0;
}

// Reads one array at some slots: the rows with the array's offset added, or -1 for NULLs.
class ArrayImport {
 public:
  ArrayImport(const ArrowSchema& schema, const ArrowArray& array, std::span<const int64_t> rows)
      : schema_(schema), array_(array), format_(schema.format), slots_(rows.size()) {
    const void* validity =
        array.null_count != 0 && array.n_buffers > 0 ? array.buffers[0] : nullptr;
    column_.size = rows.size();
    bool has_nulls = false;
    for (size_t i = 0; i < rows.size(); ++i) {
      const int64_t slot = rows[i] + array.offset;
      const bool is_null = rows[i] < 0 || (validity != nullptr && !BitAt(validity, slot));
      slots_[i] = is_null ? -1 : slot;
      has_nulls |= is_null;
    }
    if (has_nulls) Fill(column_.present, [](int64_t /*slot*/) { return 1; });
  }

  Column Take() {
    if (schema_.dictionary != nullptr) {
      Buffer<int64_t> entries;
      FillIntegers(format_[0], entries, -1);
      return ImportArrow(*schema_.dictionary, *array_.dictionary, entries);
    }
    const Type type = ArrowType(schema_);
    if (format_ == "n") return NullColumn(type, column_.size);
    switch (StorageOf(type)) {
      case Storage::kText:
        FillTexts();
        break;
      case Storage::kReal:
        format_ == "f" ? Copy<float>(column_.reals) : Copy<double>(column_.reals);
        break;
      case Storage::kTimestamp:
        FillTimestamps();
        break;
      case Storage::kWideDecimal:
        FillNumbers(column_.wide_decimals);
        break;
      case Storage::kStruct:
        FillChildren(slots_);
        break;
      case Storage::kRepeated:
        FillRepeated();
        break;
      default:
        FillNumbers(column_.integers);
    }
    return std::move(column_);
  }

 private:
  template <typename T, typename Read>
  void Fill(Buffer<T>& out, Read read, std::type_identity_t<T> null = T()) const {
    T* next = out.extend(slots_.size());
    for (const int64_t slot : slots_) *next++ = slot < 0 ? null : static_cast<T>(read(slot));
  }

  template <typename Stored, typename T>
  void Copy(Buffer<T>& out, std::type_identity_t<T> null = T()) const {
    Fill(out, [&](int64_t slot) { return ValueAt<Stored>(array_.buffers[1], slot); }, null);
  }

  template <typename T>
  void FillIntegers(char code, Buffer<T>& out, std::type_identity_t<T> null = 0) const {
    if (code == 'c') return Copy<int8_t>(out, null);
    if (code == 'C') return Copy<uint8_t>(out, null);
    if (code == 's') return Copy<int16_t>(out, null);
    if (code == 'S') return Copy<uint16_t>(out, null);
    if (code == 'i') return Copy<int32_t>(out, null);
    if (code == 'I') return Copy<uint32_t>(out, null);
    if (code == 'l') return Copy<int64_t>(out, null);
    Copy<uint64_t>(out, null);
  }

  template <typename T>
  void FillNumbers(Buffer<T>& out) const {
    const void* values = array_.buffers[1];
    if (format_ == "b") return Fill(out, [&](int64_t slot) { return BitAt(values, slot); });
    if (format_ == "tdD") return Copy<int32_t>(out);
    if (format_ == "tdm") {
      return Fill(out,
                  [&](int64_t slot) { return DayOfSecond(ValueAt<int64_t>(values, slot) / 1000); });
    }
    if (format_[0] != 'd') return FillIntegers(format_[0], out);
    const int bits = FormatNumbers(format_)[2];
    if (bits == 32 || bits == 64) return FillIntegers(bits == 32 ? 'i' : 'l', out);
    // A value too wide for its precision must stay too wide, for the check that follows.
    Fill(out, [&](int64_t slot) {
      const auto wide = ValueAt<Int128>(values, slot);
      return static_cast<T>(wide) == wide ? wide : INT64_MAX;
    });
  }

  void FillTimestamps() {
    int64_t per_second = 1;
    for (size_t n = std::string_view("smun").find(format_[2]); n > 0; --n) per_second *= 1000;
    const auto ticks = [&](int64_t slot) { return ValueAt<int64_t>(array_.buffers[1], slot); };
    Fill(column_.integers, [&](int64_t slot) {
      return (ticks(slot) / per_second) - (ticks(slot) % per_second < 0 ? 1 : 0);
    });
    Fill(column_.nanos, [&](int64_t slot) {
      return (ticks(slot) % per_second + per_second) % per_second * (1'000'000'000 / per_second);
    });
  }

  // Where a text's bytes or a list's elements begin; the next slot's begin is this one's end.
  int64_t Begin(int64_t slot, char code, int fixed_length) const {
    if (code == 'w') return slot * fixed_length;
    return code == 'U' || code == 'Z' || code == 'L' ? ValueAt<int64_t>(array_.buffers[1], slot)
                                                     : ValueAt<int32_t>(array_.buffers[1], slot);
  }

  // A view is a length, then up to twelve bytes or else a prefix, a buffer's number and an offset.
  std::string_view ViewAt(int64_t slot) const {
    const char* view = static_cast<const char*>(array_.buffers[1]) + (16 * slot);
    const auto length = ValueAt<uint32_t>(view, 0);
    if (length <= 12) return {view + 4, length};
    const auto* bytes = static_cast<const char*>(array_.buffers[2 + ValueAt<int32_t>(view, 2)]);
    return {bytes + ValueAt<int32_t>(view, 3), length};
  }

  void FillTexts() {
    const char code = format_[0];
    const int fixed_length = FormatNumbers(format_)[0];
    TextArena arena;
    const auto text_at = [&](int64_t slot) {
      if (code == 'v') return ViewAt(slot);
      const int64_t begin = Begin(slot, code, fixed_length);
      return std::string_view(static_cast<const char*>(array_.buffers[code == 'w' ? 1 : 2]) + begin,
                              Begin(slot + 1, code, fixed_length) - begin);
    };
    Fill(
        column_.texts, [&](int64_t slot) { return arena.Keep(text_at(slot), column_); },
        EmptyText());
  }

  void FillChildren(std::span<const int64_t> rows) {
    for (int64_t c = 0; c < schema_.n_children; ++c) {
      column_.children.push_back(ImportArrow(*schema_.children[c], *array_.children[c], rows));
    }
  }

  void FillRepeated() {
    const int fixed_length = FormatNumbers(format_)[0];
    Buffer<int64_t> elements;
    column_.offsets.push_back(0);
    for (const int64_t slot : slots_) {
      if (slot >= 0) {
        const int64_t end = Begin(slot + 1, format_[1], fixed_length);
        for (int64_t e = Begin(slot, format_[1], fixed_length); e < end; ++e) elements.push_back(e);
      }
      column_.offsets.push_back(static_cast<int64_t>(elements.size()));
    }
    FillChildren(elements);
    // Arrow wraps a map's keys and values in a struct.
    if (format_ == "+m") column_.children = std::exchange(column_.children[0].children, {});
  }

  const ArrowSchema& schema_;
  const ArrowArray& array_;
  std::string_view format_;
  Buffer<int64_t> slots_;
  Column column_;
};

std::optional<Type> PlainArrowType(std::string_view format) {
  using enum TypeKind;
  constexpr std::pair<std::string_view, TypeKind> kKinds[] = {
      // NOLINT(*-avoid-c-arrays)
      {"b", kBoolean},     {"c", kTinyint},     {"C", kSmallint},    {"s", kSmallint},
      {"S", kInt},         {"i", kInt},         {"I", kBigint},      {"l", kBigint},
      {"f", kFloat},       {"g", kDouble},      {"n", kString},      {"u", kString},
      {"U", kString},      {"vu", kString},     {"z", kBinary},      {"Z", kBinary},
      {"vz", kBinary},     {"w", kBinary},      {"tdD", kDate},      {"tdm", kDate},
      {"tss", kTimestamp}, {"tsm", kTimestamp}, {"tsu", kTimestamp}, {"tsn", kTimestamp}};
  const std::string_view name = format.substr(0, format.find(':'));
  for (const auto& [known, kind] : kKinds) {
    if (name == known) return Type{kind};
  }
  if (name == "L") return Type::Decimal(20, 0);
  const std::vector<int> numbers = FormatNumbers(format);
  if (name == "d" && numbers[0] > 0 && numbers[0] <= kMaxDecimalPrecision && numbers[1] >= 0 &&
      numbers[1] <= numbers[0] && numbers[2] <= 128) {
    return Type::Decimal(numbers[0], numbers[1]);
  }
  return std::nullopt;
}

}  // namespace

Type ArrowType(const ArrowSchema& schema, int depth) {
  const std::string_view format = schema.format;
  if (depth <= kMaxTypeDepth) {
    if (schema.dictionary != nullptr) return ArrowType(*schema.dictionary, depth + 1);
    if (auto plain = PlainArrowType(format)) return *plain;
    Type type{TypeKind::kStruct};
    for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
      type.children.push_back(
          {child->name != nullptr ? child->name : "", ArrowType(*child, depth + 1)});
    }
    if (format == "+s" && !type.children.empty()) return type;
    if (format == "+l" || format == "+L" || format.starts_with("+w:")) {
      return {.kind = TypeKind::kList, .children = {{"", type.children.at(0).type}}};
    }
    if (format == "+m") {
      const std::vector<Field>& entry = type.children.at(0).type.children;
      return {.kind = TypeKind::kMap, .children = {{"", entry.at(0).type}, {"", entry.at(1).type}}};
    }
  }
  throw Error(ErrorKind::kUsage, "writer.arrow_type", "Hive has no type for this Arrow field")
      .With("field", Excerpt(schema.name != nullptr ? schema.name : ""))
      .With("format", Excerpt(format))
      .Hint("cast it to a string or a number first");
}

Column ImportArrow(const ArrowSchema& schema, const ArrowArray& array,
                   std::span<const int64_t> rows) {
  return ArrayImport(schema, array, rows).Take();
}

}  // namespace beehaul::program

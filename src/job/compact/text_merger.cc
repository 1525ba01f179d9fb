#include <functional>
#include <optional>

#include "codec/compressed_output.h"
#include "job/compact/merger.h"
#include "job/compact/probe.h"

namespace beehaul::compact {
namespace {

constexpr size_t kTextWriteBytes = size_t{256} << 10;

class CountingOutput final : public OutputStream {
 public:
  CountingOutput(OutputStream& output, uint64_t& count) : output_(output), count_(count) {}
  void Write(std::string_view bytes) override {
    output_.Write(bytes);
    count_ += bytes.size();
  }
  void Close() override {}

 private:
  OutputStream& output_;
  uint64_t& count_;
};

// An output has the header of the first input that has rows, and the footer of the last.
class TextMerger final : public Merger {
 public:
  TextMerger(const TextMerge& format, const MergeSetting& setting)
      : format_(format), setting_(setting), inputs_(setting.OpenInputs()) {}

  void Begin(OutputStream& output) override {
    written_ = 0;
    has_rows_ = false;
    output_ = std::make_unique<CountingOutput>(output, written_);
    if (format_.gzip) output_ = OpenGzipOutput(std::move(output_));
  }

  Tally AppendNextInput() override {
    const auto stream = Unpacked(inputs_.NextStream(), setting_.inputs[next_++].file);
    TextRows rows(*stream, format_.margins);
    bool is_first = true;
    const Tally tally = Scan(rows, [&](std::string_view row) {
      if (!has_rows_) Put(rows.header());
      // A CR needs its LF too, or it would pair up with one that starts the next file.
      if (has_rows_ && is_first && last_byte_ != '\n') Put("\n");
      has_rows_ = true;
      is_first = false;
      Put(row);
    });
    if (tally.rows != 0) {
      ending_ = rows.Footer();
    } else if (!has_rows_) {
      ending_ = rows.header() + rows.Footer();
    }
    return tally;
  }

  uint64_t Size() const override { return written_ + (format_.gzip ? 0 : pending_.size()); }

  void Finish() override {
    Put(ending_);
    if (has_rows_ && last_byte_ != '\n') Put("\n");
    Flush();
    output_->Close();
    output_.reset();
  }

  Tally Read(const FileStatus& file) const override {
    const auto stream = Unpacked(setting_.file_system.OpenStream(file), file);
    TextRows rows(*stream, format_.margins);
    return Scan(rows, [](std::string_view /*row*/) {});
  }

 private:
  template <typename Take>
  Tally Scan(TextRows& rows, Take take) const {
    Tally tally;
    while (const std::optional<std::string_view> row = rows.Next()) {
      tally += {1, std::hash<std::string_view>()(WithoutLineEnd(*row))};
      take(*row);
      if (tally.rows % 65'536 == 0) setting_.context.runtime.ThrowIfStopped();
    }
    return tally;
  }

  void Put(std::string_view bytes) {
    if (bytes.empty()) return;
    pending_.append(bytes);
    last_byte_ = bytes.back();
    if (pending_.size() >= kTextWriteBytes) Flush();
  }

  void Flush() {
    output_->Write(View(pending_));
    pending_.clear();
  }

  const TextMerge& format_;
  const MergeSetting setting_;
  ReadAhead inputs_;
  size_t next_ = 0;
  uint64_t written_ = 0;
  std::unique_ptr<OutputStream> output_;
  Bytes pending_;
  bool has_rows_ = false;
  char last_byte_ = '\n';
  std::string ending_;
};

}  // namespace

std::unique_ptr<Merger> MakeMerger(const TextMerge& format, const MergeSetting& setting) {
  return std::make_unique<TextMerger>(format, setting);
}

}  // namespace beehaul::compact

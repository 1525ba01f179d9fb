#include "codec/compressed_output.h"

#include <isa-l/igzip_lib.h>

#include <utility>
#include <vector>

#include "beehaul/error.h"

namespace beehaul {
namespace {

class GzipOutput final : public OutputStream {
 public:
  explicit GzipOutput(std::unique_ptr<OutputStream> output) : output_(std::move(output)) {
    isal_deflate_init(&state_);
    state_.gzip_flag = IGZIP_GZIP;
    state_.level = 2;
    state_.level_buf = tables_.data();
    state_.level_buf_size = static_cast<uint32_t>(tables_.size());
  }

  void Write(std::string_view bytes) override {
    for (size_t start = 0; start < bytes.size(); start += kPieceSize) {
      const std::string_view piece = bytes.substr(start, kPieceSize);
      // ISA-L only reads its input, but does not say so in its types.
      state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(piece.data()));
      state_.avail_in = static_cast<uint32_t>(piece.size());
      while (state_.avail_in != 0) Deflate();
    }
  }

  void Close() override {
    state_.end_of_stream = 1;
    while (state_.internal_state.state != ZSTATE_END) Deflate();
    output_->Close();
  }

 private:
  static constexpr size_t kPieceSize = size_t{256} << 10;

  void Deflate() {
    state_.next_out = reinterpret_cast<uint8_t*>(packed_.data());
    state_.avail_out = kPieceSize;
    if (isal_deflate(&state_) != COMP_OK) {
      throw Error(ErrorKind::kInternal, "codec.gzip", "gzip compression failed");
    }
    output_->Write(View(packed_).substr(0, kPieceSize - state_.avail_out));
  }

  std::unique_ptr<OutputStream> output_;
  std::vector<uint8_t> tables_ = std::vector<uint8_t>(ISAL_DEF_LVL2_DEFAULT);
  Bytes packed_{kPieceSize};
  isal_zstream state_{};
};

}  // namespace

std::unique_ptr<OutputStream> OpenGzipOutput(std::unique_ptr<OutputStream> output) {
  return std::make_unique<GzipOutput>(std::move(output));
}

}  // namespace beehaul

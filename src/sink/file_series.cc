#include "sink/file_series.h"

#include <fmt/core.h>

namespace beehaul {

FileSeries::FileSeries(const FileRules& rules, size_t number, PartitionValues partition)
    : rules_(rules), number_(number), partition_(std::move(partition)) {}

void FileSeries::Append(Batch batch, Workers& workers, uint64_t memory) {
  const Staging& staging = rules_.staging;
  if (!is_open()) {
    files_.push_back({fmt::format("{}-{:05}-{:05}{}", rules_.attempt, number_, files_.size(),
                                  ExtensionOf(staging.format)),
                      partition_});
    output_ =
        staging.folder.file_system->Create(staging.folder.path / files_.back().name, kFileMode);
    encoder_ = MakeEncoder(staging.format, rules_.columns, *output_, workers, memory);
  }
  files_.back().rows += batch.rows;
  if (batch.rows != 0) encoder_->Append(std::make_shared<const Batch>(std::move(batch)));
  if (!staging.one_file && open_size() >= rules_.target_size) EndFile();
}

void FileSeries::EndFile() {
  if (!is_open()) return;
  files_.back().bytes = encoder_->Finish();
  encoder_.reset();
  output_->Close();
  output_.reset();
}

void FileSeries::Abandon() {
  encoder_.reset();
  output_.reset();
}

}  // namespace beehaul

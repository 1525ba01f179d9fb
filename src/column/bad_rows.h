#pragma once

#include <vector>

#include "beehaul/batch.h"

namespace beehaul {

// A row of a batch and why it cannot be stored. The reject's origin is not filled in yet.
struct BadRow {
  size_t row;
  Reject reject;
};

// The origins of rows that are known only by their number.
std::shared_ptr<const RowOrigins> NumberedRows(std::string source, uint64_t rows_before);

// Moves the bad rows from the batch's columns to its rejects, each once, for its first fault.
Batch SetAside(const Schema& schema, Batch batch, std::vector<BadRow> bad_rows);

// Adds the rows of a nested column that hold the bad rows of its children.
void BlameParentRows(const Column& parent, std::vector<BadRow> inside,
                     std::vector<BadRow>& bad_rows);

}  // namespace beehaul

#pragma once

#include <span>
#include <string>
#include <vector>

#include "source/file/sample.h"

namespace beehaul::text {

// What a row is, judged by the rows below it.
enum class RowRole {
  kHeader,
  kHeaderByDefault,  // text over text: nothing speaks for it or against it
  kData,
  kUnclear,
};

// `rows[0]` is the one judged. `expected` holds the names of the columns, where those are known.
RowRole RoleOfFirstRow(std::span<const SampleRow> rows, const std::vector<std::string>& expected);

// How many of the first rows are a title. A row counts as one only above a header.
size_t CountTitleRows(const std::vector<SampleRow>& rows, const std::vector<std::string>& expected);

}  // namespace beehaul::text

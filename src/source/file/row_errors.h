#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "beehaul/batch.h"
#include "beehaul/error.h"
#include "source/file/file_layout.h"

// What can be wrong with a row of text, apart from its values.
namespace beehaul::text {

// One row is lost to these, and the next can be read. The caller adds the origin.
Reject InvalidText(std::string_view text, const FileLayout& layout);
Reject StrayQuote(std::string_view field);
Reject WrongWidth(std::string_view record, size_t fields, const FileLayout& layout);
Reject RepeatedHeader(std::string_view record);

Error ErrorAt(const Reject& reject, const std::string& file, uint64_t line);

// After these there is no telling where the next row starts.
Error UnfinishedRow(const std::string& file, uint64_t line, std::string_view record);
Error RowTooLong(const std::string& file, uint64_t line, bool in_quotes);
Error TooManyFields(const std::string& file, uint64_t line);

}  // namespace beehaul::text

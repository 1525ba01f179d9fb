#pragma once

#include <string>
#include <string_view>

namespace beehaul {

// Whether a byte is other than a letter, a digit or one of "-._~".
bool IsReservedInUrl(unsigned char byte);

// Writes the chosen bytes as '%' and two upper-case hexadecimal digits.
std::string PercentEncode(std::string_view text, bool (*chosen)(unsigned char) = IsReservedInUrl);
// A '%' without two hexadecimal digits after it stays as it is, and so does '+'.
std::string PercentDecode(std::string_view text);

}  // namespace beehaul

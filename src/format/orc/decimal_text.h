#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "beehaul/batch.h"

// Statistics and bloom filters hold decimals as text, each with a scale of its own.
namespace beehaul::orc {

struct ScaledDecimal {
  Int128 unscaled = 0;
  int scale = 0;
};

// With no trailing zeros, as Hive spells it. Nothing for more than 38 digits.
std::optional<std::string> DecimalText(ScaledDecimal decimal);

// Nothing unless the text is plain digits with an optional sign and point, and fits.
std::optional<ScaledDecimal> DecimalOfText(std::string_view text);

// Brings both to the larger scale; false if that overflows.
bool MatchScales(ScaledDecimal& a, ScaledDecimal& b);

}  // namespace beehaul::orc

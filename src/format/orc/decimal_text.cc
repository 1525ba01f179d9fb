#include "format/orc/decimal_text.h"

#include <fmt/core.h>

namespace beehaul::orc {

std::optional<std::string> DecimalText(ScaledDecimal decimal) {
  std::string text = fmt::format("{}", decimal.unscaled);
  const size_t sign = decimal.unscaled < 0 ? 1 : 0;
  const size_t digits = text.size() - sign;
  const auto scale = static_cast<size_t>(decimal.scale);
  if (digits > kMaxDecimalPrecision) return std::nullopt;
  if (digits <= scale) text.insert(sign, scale + 1 - digits, '0');
  text.insert(text.size() - scale, 1, '.');
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::optional<ScaledDecimal> DecimalOfText(std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  const size_t point = text.find('.');
  ScaledDecimal decimal;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == point) continue;
    if (text[i] < '0' || text[i] > '9' || (i > point && ++decimal.scale > kMaxDecimalPrecision) ||
        __builtin_mul_overflow(decimal.unscaled, 10, &decimal.unscaled) ||
        __builtin_add_overflow(decimal.unscaled, sign * (text[i] - '0'), &decimal.unscaled)) {
      return std::nullopt;
    }
  }
  return decimal;
}

bool MatchScales(ScaledDecimal& a, ScaledDecimal& b) {
  ScaledDecimal& coarser = a.scale < b.scale ? a : b;
  for (; a.scale != b.scale; ++coarser.scale) {
    if (__builtin_mul_overflow(coarser.unscaled, 10, &coarser.unscaled)) return false;
  }
  return true;
}

}  // namespace beehaul::orc

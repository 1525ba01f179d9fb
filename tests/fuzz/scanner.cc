// Every instruction set must scan any text as the byte-at-a-time model does.

#include <hwy/targets.h>

#include <cstdlib>

#include "support/scanner_model.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace beehaul::test;
  static const auto kDialects = VariedDialects();
  static const auto kTargets = hwy::SupportedAndGeneratedTargets();
  if (size < 2) return 0;
  const auto& dialect = kDialects[data[0] % kDialects.size()];
  const std::string_view text(reinterpret_cast<const char*>(data) + 2, size - 2);
  const auto expected = ScanByModel(dialect, text);
  for (const int64_t target : kTargets) {
    hwy::SetSupportedTargetsForTest(target);
    if (ScanInSteps(dialect, text, size_t{data[1]} * 4) != expected) std::abort();
  }
  return 0;
}

#pragma once

#include <optional>
#include <string>

namespace beehaul {

/// How delimited text is spelled. What is left unset is detected or follows the format.
struct TextOptions {
  std::optional<std::string> delimiter;
  std::optional<std::string> quote;  ///< empty for none
  std::optional<bool> header;
  std::optional<std::string> null_text;
};

}  // namespace beehaul

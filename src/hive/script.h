#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beehaul::hive {

// The statements between the semicolons of `script`, other than those in quotes and comments. Each
// is trimmed and loses the comments before it; empty ones are left out.
std::vector<std::string> SplitStatements(std::string_view script);

}  // namespace beehaul::hive

#pragma once

#include <memory>
#include <string>

#include "base/streams.h"

namespace beehaul {

// Each reads every member or frame, and throws a data Error that gives `name` for input that is
// damaged or cut short.
std::unique_ptr<InputStream> OpenGzipInput(std::unique_ptr<InputStream> input, std::string name);
std::unique_ptr<InputStream> OpenZstdInput(std::unique_ptr<InputStream> input, std::string name);

}  // namespace beehaul

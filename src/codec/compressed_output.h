#pragma once

#include <memory>

#include "base/streams.h"

namespace beehaul {

// Writes one gzip member. Closing it closes `output`.
std::unique_ptr<OutputStream> OpenGzipOutput(std::unique_ptr<OutputStream> output);

}  // namespace beehaul

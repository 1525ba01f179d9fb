#pragma once

#include "base/runtime.h"
#include "beehaul/unload.h"
#include "publish/destination.h"
#include "source/source.h"

namespace beehaul::unload {

// `file` takes one file; without it the text goes to `spec.write`.
UnloadReport RunUnload(const UnloadSpec& spec, Source& source, Destination* file,
                       const Runtime& runtime);

}  // namespace beehaul::unload

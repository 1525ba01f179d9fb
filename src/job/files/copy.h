#pragma once

#include <functional>
#include <string_view>

#include "base/runtime.h"
#include "beehaul/files.h"
#include "job/files/operands.h"

namespace beehaul::files {

CopyReport Copy(const FilesSpec& spec, FileSystems& file_systems, const Runtime& runtime);

CopyReport Read(const FilesSpec& spec, const std::function<void(std::string_view)>& take,
                FileSystems& file_systems, const Runtime& runtime);

}  // namespace beehaul::files

#include "base/os/native_windows.h"
#include "base/os/shared_library.h"
#include "beehaul/error.h"

namespace beehaul::os {

SharedLibrary::SharedLibrary(const char* /*posix_name*/, const char* windows_name,
                             const std::string& how_to_get)
    : handle_(LoadLibraryW(ToUtf16(windows_name).c_str())) {
  if (handle_ == nullptr) {
    throw Error(ErrorKind::kUsage, "library.missing", std::string("cannot load ") + windows_name)
        .Hint(how_to_get);
  }
}

void* SharedLibrary::Find(const char* name) const {
  const FARPROC function = GetProcAddress(static_cast<HMODULE>(handle_), name);
  if (function == nullptr) {
    throw Error(ErrorKind::kUsage, "library.too_old", std::string("a library lacks ") + name);
  }
  return reinterpret_cast<void*>(function);
}

}  // namespace beehaul::os

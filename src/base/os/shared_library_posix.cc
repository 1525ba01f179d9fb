#include <dlfcn.h>

#include "base/os/shared_library.h"
#include "beehaul/error.h"

namespace beehaul::os {

SharedLibrary::SharedLibrary(const char* posix_name, const char* /*windows_name*/,
                             const std::string& how_to_get)
    : handle_(dlopen(posix_name, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) {
    throw Error(ErrorKind::kUsage, "library.missing", dlerror()).Hint(how_to_get);
  }
}

void* SharedLibrary::Find(const char* name) const {
  void* function = dlsym(handle_, name);
  if (function == nullptr) throw Error(ErrorKind::kUsage, "library.too_old", dlerror());
  return function;
}

}  // namespace beehaul::os

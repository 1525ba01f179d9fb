#pragma once

#include <string>

namespace beehaul::os {

// A library that is needed only by some jobs, and so is loaded at run time. It is never unloaded.
class SharedLibrary {
 public:
  // Each name is that of the file on one system. Throws a usage Error whose hint is `how_to_get`.
  SharedLibrary(const char* posix_name, const char* windows_name, const std::string& how_to_get);

  // Throws if the library lacks the function.
  template <typename Signature>
  Signature* Function(const char* name) const {
    return reinterpret_cast<Signature*>(Find(name));
  }

 private:
  void* Find(const char* name) const;

  void* handle_;
};

}  // namespace beehaul::os

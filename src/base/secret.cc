#include "beehaul/secret.h"

#include "base/os/file.h"

namespace beehaul {

Secret Secret::FromFile(const std::string& path) {
  const std::string text = os::OpenStream(path)->ReadToEnd();
  return Secret(text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace beehaul

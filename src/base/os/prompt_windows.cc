#include "base/os/native_windows.h"
#include "beehaul/prompt.h"
#include "beehaul/terminal.h"

namespace beehaul::terminal {

Secret AskSecret(std::string_view question) {
  HANDLE console = GetStdHandle(STD_INPUT_HANDLE);
  DWORD usual = 0;
  if (GetConsoleMode(console, &usual) == 0) return {};
  Write(Stream::kError, question);
  SetConsoleMode(console, usual & ~ENABLE_ECHO_INPUT);
  std::wstring line(4096, L'\0');
  DWORD length = 0;
  ReadConsoleW(console, line.data(), line.size(), &length, nullptr);
  SetConsoleMode(console, usual);
  Write(Stream::kError, "\n");
  line.resize(length);
  return Secret(os::ToUtf8(line.substr(0, line.find_first_of(L"\r\n"))));
}

}  // namespace beehaul::terminal

#include "base/os/native_windows.h"

#include <sddl.h>

#include <algorithm>

namespace beehaul::os {
namespace {

std::wstring UserSid() {
  struct {
    TOKEN_USER token;
    BYTE sid[SECURITY_MAX_SID_SIZE];
  } user{};
  HANDLE token = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
  const Handle closer(token);
  DWORD size = 0;
  wchar_t* text = nullptr;
  if (!GetTokenInformation(token, TokenUser, &user, sizeof user, &size) ||
      !ConvertSidToStringSidW(user.token.User.Sid, &text)) {
    throw std::system_error(LastError(), "cannot tell who the user is");
  }
  std::wstring sid = text;
  LocalFree(text);
  return sid;
}

}  // namespace

std::wstring ToUtf16(std::string_view utf8) {
  std::wstring wide(utf8.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), utf8.size(), wide.data(), wide.size()));
  return wide;
}

std::string ToUtf8(std::wstring_view utf16) {
  std::string text(3 * utf16.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), utf16.size(), text.data(), text.size(),
                                  nullptr, nullptr));
  return text;
}

std::wstring FullPath(const std::wstring& path) {
  std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(GetFullPathNameW(path.c_str(), full.size(), full.data(), nullptr));
  return full;
}

std::wstring WidePath(const std::string& path) {
  constexpr size_t kLongestPlainFolder = MAX_PATH - 13;
  const std::wstring given = ToUtf16(path);
  const std::wstring full = FullPath(given);
  if (full.size() <= kLongestPlainFolder || full.starts_with(LR"(\\?\)")) return given;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::error_code LastError() {
  switch (const DWORD code = GetLastError()) {
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
      return make_error_code(std::errc::broken_pipe);
    case ERROR_DIRECTORY:
      return make_error_code(std::errc::not_a_directory);
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return make_error_code(std::errc::file_exists);
    case ERROR_DIR_NOT_EMPTY:
      return make_error_code(std::errc::directory_not_empty);
    default:
      return {static_cast<int>(code), std::system_category()};
  }
}

Handle OpenHandle(const std::string& path, DWORD access, DWORD disposition, DWORD flags,
                  SECURITY_ATTRIBUTES* security) {
  constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const HANDLE opened =
      CreateFileW(WidePath(path).c_str(), access, kShareAll, security, disposition, flags, nullptr);
  return Handle(opened == INVALID_HANDLE_VALUE ? nullptr : opened);
}

Security::Security(uint32_t mode) {
  if ((mode & 077) != 0) return;
  static const std::wstring kOnlyThisUser = L"D:P(A;OICI;FA;;;" + UserSid() + L")";
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(
          kOnlyThisUser.c_str(), SDDL_REVISION_1, &attributes_.lpSecurityDescriptor, nullptr)) {
    throw std::system_error(LastError(), "cannot describe a private file");
  }
}

bool WriteAll(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const DWORD size = std::min(bytes.size(), kLargestTransfer);
    if (!WriteFile(file, bytes.data(), size, &count, nullptr)) return false;
  }
  return true;
}

}  // namespace beehaul::os

#include "fs/hdfs/acl.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace beehaul::hdfs {
namespace {

// Each is in the order of the protocol's numbers.
constexpr std::array<std::string_view, 4> kAclTypes = {"user", "group", "mask", "other"};
constexpr std::array<std::string_view, 8> kAclActions = {"---", "--x", "-w-", "-wx",
                                                         "r--", "r-x", "rw-", "rwx"};
constexpr std::string_view kDefaultScope = "default:";

}  // namespace

std::string SpellAclEntry(const Fields& entry) {
  if (entry.Number(1) >= kAclTypes.size() || entry.Number(3) >= kAclActions.size()) {
    throw BadReply("an ACL entry is of an unknown kind");
  }
  return fmt::format("{}{}:{}:{}", entry.Number(2) != 0 ? kDefaultScope : "",
                     kAclTypes[entry.Number(1)], entry.View(4), kAclActions[entry.Number(3)]);
}

Message EncodeAclEntry(std::string_view text) {
  const bool is_default = text.starts_with(kDefaultScope);
  const auto parts = SplitAt(text.substr(is_default ? kDefaultScope.size() : 0), ':');
  const size_t type = std::ranges::find(kAclTypes, parts.front()) - kAclTypes.begin();
  const size_t action = std::ranges::find(kAclActions, parts.back()) - kAclActions.begin();
  if (parts.size() != 3 || type == kAclTypes.size() || action == kAclActions.size()) {
    throw Error(ErrorKind::kUsage, "fs.bad_acl", "cannot read an ACL entry")
        .With("entry", Excerpt(text));
  }
  Message entry = Message().Number(1, type).Number(2, is_default ? 1 : 0).Number(3, action);
  if (!parts[1].empty()) entry.Text(4, parts[1]);
  return entry;
}

}  // namespace beehaul::hdfs

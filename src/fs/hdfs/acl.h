#pragma once

#include <string>
#include <string_view>

#include "fs/hdfs/wire.h"

// Between AclEntryProto and the spelling of `getfacl`: "user:ann:r-x", "default:group::rwx".
namespace beehaul::hdfs {

std::string SpellAclEntry(const Fields& entry);
// Throws a usage Error.
Message EncodeAclEntry(std::string_view text);

}  // namespace beehaul::hdfs

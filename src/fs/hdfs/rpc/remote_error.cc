#include "fs/hdfs/rpc/remote_error.h"

#include <algorithm>
#include <array>

#include "fs/file_system.h"

namespace beehaul::hdfs {
namespace {

struct RemoteCause {
  std::string_view class_suffix;
  std::string_view text_part;
  ErrorKind kind;
  const char* code;
  const char* message;
  const char* hint;
};

using enum ErrorKind;

constexpr const char* kSafeModeHint = "try again once `hdfs dfsadmin -safemode get` says OFF";
constexpr const char* kNotAFolderMessage = "a part of the path is a file, not a folder";
constexpr const char* kEncryptionZoneMessage = "files in an HDFS encryption zone are not supported";
constexpr const char* kEncryptionZoneHint =
    "use a folder outside the zone, and copy with `hdfs dfs -cp`";
constexpr const char* kBadNameHint =
    "use names of at most 255 bytes, without ':' and other than .snapshot and .reserved";

// The first that matches counts.
constexpr auto kRemoteCauses = std::to_array<RemoteCause>({
    {"StandbyException", "", kUnreachable, kStandby, "the NameNode is on standby", ""},
    {"SecurityException", "StandbyException", kUnreachable, kStandby, "the NameNode is on standby",
     ""},
    {"ObserverRetryOnActiveException", "", kUnreachable, kStandby, "the NameNode only observes",
     ""},
    {"SafeModeException", "", kUnreachable, kSafeMode, "HDFS is in safe mode", kSafeModeHint},
    {"RetriableException", "safe mode", kUnreachable, kSafeMode, "HDFS is in safe mode",
     kSafeModeHint},
    {"RetriableException", "", kUnreachable, kNotReady, "the NameNode is not ready",
     "try again later"},
    {"NotReplicatedYetException", "", kUnreachable, kNotReady,
     "the DataNodes have not reported a written block", "check the DataNodes' health"},
    {"IOException", "minReplication", kUnreachable, kNoDataNodes, "no DataNode can take the data",
     "check `hdfs dfsadmin -report` for live DataNodes with free space"},

    {"AccessControlException", "authentication is not enabled", kAuthentication,
     "hdfs.needs_kerberos", "the cluster demands Kerberos, but the settings do not say so",
     "add --conf with the folder of the cluster's core-site.xml and hdfs-site.xml"},
    {"SecurityException", "not authenticated by filter", kAuthentication, "webhdfs.no_spnego",
     "the NameNode's web server takes no Kerberos logins",
     "use hdfs://, or set hadoop.http.authentication.type to kerberos on the NameNode"},
    {"InvalidToken", "", kAuthentication, "token.refused",
     "the delegation token has expired or was cancelled",
     "fetch a new token, or unset HADOOP_TOKEN_FILE_LOCATION to use Kerberos"},
    {"SaslException", "", kAuthentication, kLoginRefused, "the NameNode refused the login",
     "compare this machine's clock with the NameNode's; the NameNode's log has the cause"},
    {"AuthorizationException", "impersonate", kPermission, "hdfs.proxy_refused",
     "this login may not act for HADOOP_PROXY_USER",
     "ask for hadoop.proxyuser.* rights on the NameNode, or unset HADOOP_PROXY_USER"},
    {"AuthorizationException", "", kPermission, kFsPermission, "this user may not use HDFS",
     "ask the administrator to check hadoop-policy.xml and hadoop.proxyuser.*"},

    {"AccessControlException", "is not a directory", kNotFound, kFsNotFound, kNotAFolderMessage,
     "check the path"},
    {"ParentNotDirectoryException", "", kNotFound, kFsNotFound, kNotAFolderMessage,
     "check the path"},
    {"AccessControlException", "", kPermission, kFsPermission, "HDFS denies permission",
     "ask the owner for access, or log in as a user who has it"},
    {"QuotaExceededException", "", kPermission, kFsQuota, "the folder's quota is used up",
     "free some of it, or ask for more; a file being written counts a whole block per replica"},
    {"QuotaByStorageTypeExceededException", "", kPermission, kFsQuota,
     "the folder's quota for a storage type is used up", "free some of it, or ask for more"},
    {"MaxDirectoryItemsExceededException", "", kPermission, kFsQuota,
     "the folder holds as many entries as HDFS allows", "compact it, or use another folder"},
    {"FileNotFoundException", "", kNotFound, kFsNotFound, "no such file or folder in HDFS",
     "check the path"},
    {"FileAlreadyExistsException", "", kUsage, kFsExists, "the path already exists in HDFS",
     "remove it, or choose another name"},
    {"IOException", "must both be directories", kUsage, kFsExists,
     "the path already exists in HDFS", "remove it, or choose another name"},
    {"AlreadyBeingCreatedException", "", kUsage, kFsExists, "the file is already being written",
     "choose another name"},
    {"PathIsNotEmptyDirectoryException", "", kUsage, kFsNotEmpty, "the folder is not empty",
     "remove what it holds first"},
    {"LeaseExpiredException", "", kBusy, "hdfs.lease_lost",
     "the file was removed or taken over while it was being written", "run the job again"},
    {"InvalidPathException", "", kUsage, "fs.bad_path", "HDFS does not allow this name",
     kBadNameHint},
    {"PathComponentTooLongException", "", kUsage, "fs.bad_path", "a name is too long for HDFS",
     kBadNameHint},
    {"AclException", "disabled", kUsage, kAclsDisabled, "the cluster has ACLs switched off",
     "set dfs.namenode.acls.enabled on the NameNodes"},
    {"UnknownCryptoProtocolVersionException", "", kUsage, kEncryptionZone, kEncryptionZoneMessage,
     kEncryptionZoneHint},
    {"IOException", "encryption zone", kUsage, kEncryptionZone,
     "files cannot be moved into or out of an HDFS encryption zone", kEncryptionZoneHint},
    {"", "", kInternal, kRefusedCall, "the NameNode refused the call",
     "the NameNode's log has the details"},
});

const RemoteCause& CauseOf(std::string_view java_class, std::string_view text) {
  return *std::ranges::find_if(kRemoteCauses, [&](const RemoteCause& cause) {
    return java_class.ends_with(cause.class_suffix) && text.find(cause.text_part) != text.npos;
  });
}

Error ErrorFor(const RemoteCause& cause) {
  return Error(cause.kind, cause.code, cause.message).Hint(cause.hint);
}

}  // namespace

Error NoSuchPath(std::string path) {
  return ErrorFor(CauseOf("FileNotFoundException", "")).With("path", std::move(path));
}

Error PathTaken(std::string path) {
  return ErrorFor(CauseOf("FileAlreadyExistsException", "")).With("path", std::move(path));
}

Error EncryptedFile() {
  return Error(kUsage, kEncryptionZone, kEncryptionZoneMessage).Hint(kEncryptionZoneHint);
}

Error StripedFile() {
  return Error(kUsage, "hdfs.erasure_coded", "erasure-coded files are not supported")
      .Hint("copy the file to a replicated folder with `hdfs dfs -cp`");
}

std::string ServerText(std::string_view text) {
  constexpr size_t kMaxLength = 1000;
  std::string line(text.substr(0, std::min(text.find("\n\tat "), kMaxLength)));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return line;
}

Error RemoteError(std::string_view java_class, std::string_view text) {
  const std::string said = ServerText(text);
  const RemoteCause& cause = CauseOf(java_class, said);
  Error error = ErrorFor(cause);
  if (cause.class_suffix.empty()) error.With("exception", ServerText(java_class));
  return error.With("server said", said);
}

}  // namespace beehaul::hdfs

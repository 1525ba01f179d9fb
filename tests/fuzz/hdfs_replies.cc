#include "support/hdfs_replies.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  beehaul::test::ParseAsHdfsReplies({reinterpret_cast<const char*>(data), size});
  return 0;
}

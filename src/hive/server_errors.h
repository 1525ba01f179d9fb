#pragma once

#include <string>
#include <string_view>

#include "beehaul/error.h"

namespace beehaul::hive {

// A server's message made fit for ours: one line, without Java's stack trace or control characters.
std::string ServerWords(std::string_view message);

// The Error, with one of client.h's codes, for a statement that the server says has failed.
// `started` is whether the server had accepted it for running.
Error StatementError(std::string_view message, bool started);

Error LoginRefused(bool kerberos);

// How a statement begins, up to its first value, since values may be secret.
std::string StatementOutline(std::string_view statement);

}  // namespace beehaul::hive

#pragma once

#include <gtest/gtest.h>

#include "beehaul/error.h"

namespace beehaul::test {

// The Error that `call` throws. The test fails if there is none.
template <typename Call>
Error ErrorOf(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error;
  }
  ADD_FAILURE() << "no Error was thrown";
  return {ErrorKind::kInternal, "none", "no Error was thrown"};
}

}  // namespace beehaul::test

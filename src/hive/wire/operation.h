#pragma once

#include <memory>
#include <string>

#include "base/runtime.h"
#include "hive/client.h"
#include "hive/wire/service.h"

namespace beehaul::hive {

// Sends one statement and waits for it to finish, with the Errors that Client::Run() promises.
std::unique_ptr<Result> RunOperation(std::shared_ptr<Service> service,
                                     const wire::SessionHandle& session,
                                     const std::string& statement, const Runtime& runtime);

}  // namespace beehaul::hive

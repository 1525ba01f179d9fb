#pragma once

#include <string_view>

#include "beehaul/secret.h"

namespace beehaul::terminal {

/// Asks on the terminal, without showing what is typed. Empty if standard input is no terminal.
Secret AskSecret(std::string_view question);

}  // namespace beehaul::terminal

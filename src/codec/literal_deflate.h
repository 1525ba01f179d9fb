#pragma once

#include <string_view>

#include "base/streams.h"

namespace beehaul {

// Appends `block` as raw deflate that gives common bytes short codes and does not look for repeats.
// Where there are none, as in amounts, digits and random keys, that is several times faster than
// ISA-L, which has no such mode, and smaller too, since chance matches cost more than they save.
void DeflateLiterals(std::string_view block, Bytes& out);

}  // namespace beehaul

#pragma once

// The whole public API.
#include "beehaul/load.h"
#include "beehaul/version.h"
#include "beehaul/writer.h"

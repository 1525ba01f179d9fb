beehaul_library(xxhash HEADER xxhash.h)
beehaul_room(HOT USES column fs LINKS third_party::xxhash)

beehaul_library(protozero HEADER protozero/pbf_writer.hpp)
beehaul_library(xxhash HEADER xxhash.h DEFINES XXH_INLINE_ALL)

beehaul_room(HOT FOLDERS read write USES base codec column
             LINKS third_party::protozero third_party::xxhash)

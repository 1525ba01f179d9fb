beehaul_library(protozero HEADER protozero/pbf_reader.hpp)

beehaul_room(HOT USES base column codec config net auth fs FOLDERS rpc transfer LINKS third_party::protozero)

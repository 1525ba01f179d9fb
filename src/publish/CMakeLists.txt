beehaul_library(json HEADER nlohmann/json.hpp)
beehaul_room(USES column fs hive LINKS third_party::json)

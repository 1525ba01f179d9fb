beehaul_library(pugixml HEADER pugixml.hpp LIBRARY pugixml)

beehaul_room(USES base LINKS third_party::pugixml)

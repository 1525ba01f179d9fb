# Jobs see formats and interfaces, never a concrete file system or source.
file(GLOB rooms CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ../format/*/CMakeLists.txt
     ../hive/CMakeLists.txt ../source/CMakeLists.txt ../sink/CMakeLists.txt ../publish/CMakeLists.txt)
list(TRANSFORM rooms REPLACE "/CMakeLists.txt" "")
beehaul_room(USES column fs ${rooms})

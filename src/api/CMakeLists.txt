# The one room that knows every back end.
file(GLOB rooms CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ../*/CMakeLists.txt
     ../*/*/CMakeLists.txt)
list(TRANSFORM rooms REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM rooms api cli)
beehaul_room(USES ${rooms})
target_compile_definitions(beehaul_api PRIVATE BEEHAUL_VERSION="${PROJECT_VERSION}")

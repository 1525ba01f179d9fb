beehaul_library(asio HEADER asio.hpp DEFINES ASIO_NO_DEPRECATED)

beehaul_room(USES base LINKS third_party::asio)
if(WIN32)
  target_link_libraries(beehaul_net PRIVATE ws2_32 mswsock)
endif()

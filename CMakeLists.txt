cmake_minimum_required(VERSION 3.22)
project(beehaul VERSION 0.1.0 LANGUAGES CXX)

option(BEEHAUL_TESTS "Build the tests" OFF)
option(BEEHAUL_WERROR "Treat warnings as errors" OFF)

find_package(Threads REQUIRED)
include(cmake/Rooms.cmake)
add_subdirectory(src)

if(BEEHAUL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

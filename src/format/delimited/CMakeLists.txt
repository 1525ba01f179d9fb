beehaul_library(highway HEADER hwy/highway.h LIBRARY hwy)
beehaul_room(HOT USES column LINKS third_party::highway ALONE scanner.cc)

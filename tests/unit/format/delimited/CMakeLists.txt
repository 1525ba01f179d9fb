beehaul_library(highway HEADER hwy/highway.h LIBRARY hwy)
beehaul_unit_tests(USES format/delimited LINKS third_party::highway)

beehaul_unit_tests(USES codec)

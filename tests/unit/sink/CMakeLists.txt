beehaul_unit_tests(USES sink fs/local)

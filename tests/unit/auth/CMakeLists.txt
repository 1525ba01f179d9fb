beehaul_unit_tests(USES auth)

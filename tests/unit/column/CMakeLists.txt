beehaul_unit_tests(USES column)

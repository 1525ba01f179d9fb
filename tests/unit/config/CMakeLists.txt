beehaul_unit_tests(USES config)

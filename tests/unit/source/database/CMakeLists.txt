beehaul_unit_tests(USES source/database)

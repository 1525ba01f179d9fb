beehaul_unit_tests(USES job/compact fs/local)

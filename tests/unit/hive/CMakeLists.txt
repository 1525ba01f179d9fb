beehaul_unit_tests(USES hive LINKS beehaul_hive_messages)

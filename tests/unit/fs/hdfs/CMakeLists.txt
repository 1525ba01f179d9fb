beehaul_unit_tests(USES fs/hdfs)

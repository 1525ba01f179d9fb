beehaul_live_tests(USES fs/hdfs)

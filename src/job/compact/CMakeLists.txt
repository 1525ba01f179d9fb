beehaul_room(USES codec column fs format/orc hive publish)

beehaul_room(USES codec column format/delimited publish source)

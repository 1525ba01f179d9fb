beehaul_room(USES base column format/orc)

beehaul_room(USES column format/orc source)

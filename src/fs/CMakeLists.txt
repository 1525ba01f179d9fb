beehaul_room(USES base)

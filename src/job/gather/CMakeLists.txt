beehaul_room(USES fs publish)

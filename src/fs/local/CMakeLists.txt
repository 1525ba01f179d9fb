beehaul_room(USES fs)

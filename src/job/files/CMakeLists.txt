beehaul_room(USES base fs)

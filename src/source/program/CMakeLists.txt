beehaul_room(HOT USES column)

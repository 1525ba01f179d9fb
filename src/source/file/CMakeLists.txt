beehaul_room(HOT USES codec format/delimited source)

beehaul_room(HOT FOLDERS os)

beehaul_room(HOT USES column codec fs format/orc format/delimited)

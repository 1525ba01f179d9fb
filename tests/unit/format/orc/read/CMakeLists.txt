beehaul_unit_tests(USES format/orc LINKS third_party::protozero)

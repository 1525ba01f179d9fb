beehaul_unit_tests(USES net LINKS third_party::asio)

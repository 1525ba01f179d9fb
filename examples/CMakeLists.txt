add_executable(five_rows five_rows.cc)
beehaul_compile_rules(five_rows)
target_link_libraries(five_rows PRIVATE beehaul_api)
set_target_properties(five_rows PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

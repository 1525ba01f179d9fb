add_executable(append_rows append_rows.cc)
beehaul_compile_rules(append_rows)
target_link_libraries(append_rows PRIVATE beehaul_api third_party::fmt)
set_target_properties(append_rows PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS conformance/*.cc)
add_executable(weir-conformance ${sources})
target_include_directories(weir-conformance PRIVATE .)
target_link_libraries(weir-conformance PRIVATE weir_window simdjson::simdjson)
# It instantiates every kind of window, and runs for a moment.
target_compile_options(weir-conformance PRIVATE -O0)
add_dependencies(programs weir-conformance)

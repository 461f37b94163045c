file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(weir-bench ${sources})
target_link_libraries(weir-bench PRIVATE Weir::weir)
add_dependencies(programs weir-bench)

# The special-purpose loops, which need AVX2. They get every advantage, so they are not portable.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_executable(loop EXCLUDE_FROM_ALL peers/loop.cc)
  target_compile_options(loop PRIVATE -O3 -march=native -Wno-conversion -Wno-shadow)
  set_target_properties(loop PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endif()

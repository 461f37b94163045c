file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(weir-bench ${sources})
target_link_libraries(weir-bench PRIVATE Weir::weir)
add_dependencies(programs weir-bench)

foreach(name cliffs latency operators)
  add_executable(weir-${name} ${name}/main.cc)
  target_link_libraries(weir-${name} PRIVATE Weir::weir)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS nexmark/*.cc)
add_executable(weir-nexmark ${sources})
target_link_libraries(weir-nexmark PRIVATE Weir::weir)

if(WEIR_WITH_FLINK)
  weir_flink_job(bench-flink flink/job.cc keys.cc session.cc)
endif()

# The special-purpose loops, which need AVX2. They get every advantage, so they are not portable.
include(CheckCXXSourceRuns)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" WEIR_HAS_AVX2)
if(WEIR_HAS_AVX2)
  add_executable(loop peers/loop.cc)
  target_compile_options(loop PRIVATE -O3 -march=native -Wno-conversion -Wno-shadow)
  set_target_properties(loop PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endif()

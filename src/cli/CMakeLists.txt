# The `weir` command, and all that it needs to build a job. It finds that beside itself, in
# ../include and ../lib/weir, so the build folder is laid out as an installation is.

set(job_folder ${PROJECT_BINARY_DIR}/lib/weir)
set(job_layers spl status pipeline io operators runtime state store window core)
list(TRANSFORM job_layers PREPEND weir_)
set(job_flags -std=c++20 -O2 -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND job_flags -fvect-cost-model=dynamic)
endif()
if(WEIR_SANITIZE)
  list(APPEND job_flags -fsanitize=${WEIR_SANITIZE})
endif()

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# `weir build` links the layers' archives, and so needs the files of the libraries that they use.
weir_link_flags(libraries ${job_layers})

# `weir run` links this instead, which is many times quicker. It has no soname, so that a job
# records its path. The archives are named as options because CMake would list them a second time.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/job/empty.cc CONTENT "")
add_library(weir-job MODULE ${PROJECT_BINARY_DIR}/job/empty.cc)
list(TRANSFORM job_layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE job_archives)
target_link_options(weir-job PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined
                    LINKER:--whole-archive ${job_archives} LINKER:--no-whole-archive)
target_link_libraries(weir-job PRIVATE weir_spl)
set_target_properties(weir-job PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${job_folder})

find_package(CLI11 REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(weir-cli ${sources})
target_include_directories(weir-cli PRIVATE ..)
target_link_libraries(weir-cli PRIVATE weir_compiler weir_spl weir_sql CLI11::CLI11 pugixml::pugixml PkgConfig::libedit
                      simdjson::simdjson PkgConfig::xxhash ${UNISTRING_LIBRARY})
target_compile_options(weir-cli PRIVATE -O1)
# Of a template's copies the linker takes the first, which must not be one of the command's own.
target_link_options(weir-cli PRIVATE
                    LINKER:--whole-archive,$<TARGET_FILE:weir_sql>,--no-whole-archive)
set_target_properties(weir-cli PROPERTIES OUTPUT_NAME weir
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(weir-cli weir-job weir_kafka)
add_dependencies(programs weir-cli)

# CLI11 takes long to optimize, and reads a few words.
set_property(SOURCE main.cc PROPERTY COMPILE_OPTIONS -O0)
if(WEIR_BUNDLE_RDKAFKA)
  set(kafka_libraries ${bundled_rdkafka_name})
else()
  list(JOIN rdkafka_LINK_LIBRARIES " " kafka_libraries)
endif()
list(JOIN job_flags " " flags)
list(JOIN WEIR_FLINK_LINK_FLAGS " " flink_flags)
target_compile_definitions(weir-cli PRIVATE WEIR_VERSION="${PROJECT_VERSION}"
                           WEIR_COMPILER="${CMAKE_CXX_COMPILER}" WEIR_KAFKA_LIBRARIES="${kafka_libraries}"
                           WEIR_FLINK_LINK_FLAGS="${flink_flags}" WEIR_JOB_FLAGS="${flags}" WEIR_JOB_LIBRARIES="${libraries}")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(precompiled ${job_folder}/precompiled/weir/spl/detail/job.h.gch)
  file(MAKE_DIRECTORY ${job_folder}/precompiled/weir/spl/detail)
  file(CONFIGURE OUTPUT precompiled.h CONTENT "#include \"weir/spl/detail/job.h\"\n")
  add_custom_command(
    OUTPUT ${precompiled}
    COMMAND ${CMAKE_CXX_COMPILER} ${job_flags} -I${PROJECT_SOURCE_DIR}/include -MD -MF precompiled.d
            -MT ${precompiled} -x c++-header precompiled.h -o ${precompiled}.new
    COMMAND ${CMAKE_COMMAND} -E rename ${precompiled}.new ${precompiled}
    DEPFILE precompiled.d
    COMMENT "Precompiling weir/spl/detail/job.h"
    VERBATIM)
  add_custom_target(weir-job-header DEPENDS ${precompiled})
  add_dependencies(weir-cli weir-job-header)
endif()

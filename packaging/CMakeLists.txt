# What `cmake --install` and CPack take. `weir` finds its files from its own place, so the folders
# under the prefix are fixed, and the whole may be moved.

set(package_folder lib/cmake/Weir)

# The target that builds all that is installed.
add_custom_target(installable ALL)
# As `make install` does, installing builds first, so that nothing is missing or out of date.
install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${CMAKE_BINARY_DIR}]]
                              --target installable --config $<CONFIG> COMMAND_ERROR_IS_FATAL ANY)")

# A part of the CMake package, which WeirConfig.cmake loads only when it is asked for.
function(install_part part)
  install(TARGETS ${ARGN} EXPORT ${part} ARCHIVE DESTINATION lib/weir)
  install(EXPORT ${part} NAMESPACE Weir:: FILE Weir-${part}.cmake DESTINATION ${package_folder})
  add_dependencies(installable ${ARGN})
endfunction()

set(layers pipeline io operators runtime state store window core)
list(TRANSFORM layers PREPEND weir_)
install_part(engine weir weir_testing ${layers})
if(WEIR_WITH_KAFKA)
  install_part(kafka weir_kafka)
  if(WEIR_BUNDLE_RDKAFKA)
    install(FILES ${bundled_rdkafka} DESTINATION lib/weir)
    install(FILES ${bundled_rdkafka_licence} DESTINATION share/doc/weir)
  endif()
endif()
if(WEIR_WITH_SQL)
  install_part(sql weir_sql)
endif()
if(WEIR_WITH_STATUS)
  install_part(status weir_status)
endif()
if(WEIR_WITH_FLINK)
  install_part(flink weir_spl weir_flink weir_flink_jni)
  install(DIRECTORY ${WEIR_FLINK_FOLDER} DESTINATION lib/weir)
  install(FILES ../flink/FlinkJob.cmake DESTINATION ${package_folder})
  add_dependencies(installable flink-host)
elseif(WEIR_BUILD_PROGRAMS)
  install(TARGETS weir_spl ARCHIVE DESTINATION lib/weir)
endif()
install(DIRECTORY ../include/weir DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(WeirConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(WeirConfig.cmake.in WeirConfig.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/WeirConfig.cmake
        ${CMAKE_CURRENT_BINARY_DIR}/WeirConfigVersion.cmake DESTINATION ${package_folder})

weir_link_flags(libraries ${layers})
configure_file(weir.pc.in weir.pc.in @ONLY)
file(GENERATE OUTPUT weir.pc INPUT ${CMAKE_CURRENT_BINARY_DIR}/weir.pc.in)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weir.pc DESTINATION lib/pkgconfig)

install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE DESTINATION share/doc/weir)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/weir PATTERN CMakeLists.txt EXCLUDE)

if(NOT WEIR_BUILD_PROGRAMS)
  return()
endif()

# SQL's connectors need the Kafka client that may be bundled there.
set_target_properties(weir-cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib/weir)
install(TARGETS weir-cli RUNTIME DESTINATION bin)
install(TARGETS weir-job LIBRARY DESTINATION lib/weir)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir/precompiled DESTINATION lib/weir OPTIONAL)
install(TARGETS weir_compat ARCHIVE DESTINATION lib/weir-compat)
install(DIRECTORY ../compat/bin ../compat/include ../compat/perl
        ${PROJECT_BINARY_DIR}/lib/weir-compat/paths DESTINATION lib/weir-compat
        USE_SOURCE_PERMISSIONS)

find_program(PERL perl REQUIRED)
add_custom_command(
  OUTPUT weir.1
  COMMAND ${PERL} ${CMAKE_CURRENT_SOURCE_DIR}/manual $<TARGET_FILE:weir-cli> weir.1
  DEPENDS manual weir-cli
  VERBATIM)
add_custom_target(weir-manual DEPENDS weir.1)
add_dependencies(installable weir-manual)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weir.1 DESTINATION share/man/man1)
install(FILES weir.bash DESTINATION share/bash-completion/completions RENAME weir)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weir)
set(CPACK_PACKAGE_CONTACT "The Weir project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Weir gives exact windowed results from files, Kafka, sockets and events
inside a process. It has a C++20 library, and a command that runs SQL,
and compiles and runs programs in SPL.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Jobs are compiled, and linked with these.
set(needed g++ perl pkgconf tzdata libbz2-dev libcctz-dev libcpp-httplib-dev libhwy-dev libpcre2-dev
           libsimdjson-dev libuchardet-dev libunistring-dev libxxhash-dev libzstd-dev zlib1g-dev
           ca-certificates nettle-dev)
if(NOT WEIR_BUNDLE_RDKAFKA)
  list(APPEND needed librdkafka-dev)
endif()
list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, default-jre-headless, libboost-dev")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)

# The native side of a job on Flink, which needs no Java; and with WEIR_WITH_FLINK, the Java host.

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
add_library(weir_flink STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(weir_flink PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                           PRIVATE ../src)
target_link_libraries(weir_flink PUBLIC weir_spl)
weir_compile_by_folder(weir_flink)
# A job is linked with one of these, so each is an object of its own.
set_source_files_properties(native/pipeline_job.cc native/spl_job.cc PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(weir_flink PROPERTIES EXPORT_NAME flink
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)

include(FlinkJob.cmake)

if(NOT WEIR_WITH_FLINK)
  return()
endif()

find_package(Java 17 REQUIRED COMPONENTS Runtime Development)
find_package(JNI REQUIRED COMPONENTS JVM)
find_program(MAVEN mvn REQUIRED)

add_library(weir_flink_jni STATIC EXCLUDE_FROM_ALL jni/jni.cc)
add_library(Weir::flink_jni ALIAS weir_flink_jni)
target_include_directories(weir_flink_jni SYSTEM PRIVATE ${JNI_INCLUDE_DIRS})
target_link_libraries(weir_flink_jni PUBLIC weir_flink)
set_target_properties(weir_flink_jni PROPERTIES EXPORT_NAME flink_jni
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)

set(folder ${PROJECT_BINARY_DIR}/lib/weir/flink)
configure_file(exports.map ${folder}/exports.map COPYONLY)
set(host ${folder}/weir-flink.jar)
set(WEIR_FLINK_FOLDER ${folder} CACHE INTERNAL "")
set(WEIR_JAVA ${Java_JAVA_EXECUTABLE} CACHE INTERNAL "")
file(GLOB_RECURSE java CONFIGURE_DEPENDS host/*.java)
add_custom_command(
  OUTPUT ${host}
  COMMAND ${MAVEN} -q -B -f ${CMAKE_CURRENT_SOURCE_DIR}/host/pom.xml
          -Dweir.build=${CMAKE_CURRENT_BINARY_DIR}/host -Dweir.output=${folder} package
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${host}
  DEPENDS host/pom.xml ${java}
  COMMENT "Building Flink's host with Maven"
  VERBATIM)
add_custom_target(flink-host ALL DEPENDS ${host})
add_dependencies(flink-host weir_flink_jni)

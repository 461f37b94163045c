# The native side of a job on Flink, which needs no Java; and with WEIR_WITH_FLINK, the Java host.

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
add_library(weir_flink STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(weir_flink PUBLIC . PRIVATE ../src)
target_link_libraries(weir_flink PUBLIC weir_spl)
weir_compile_by_folder(weir_flink)
# A job is linked with one of these, so each is an object of its own.
set_source_files_properties(native/pipeline_job.cc native/spl_job.cc PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(weir_flink PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)

# A job's library finds the libraries of its jar beside itself, and so do those.
set(WEIR_FLINK_LINK_FLAGS
    -Wl,-u,JNI_OnLoad -Wl,--no-undefined -Wl,--disable-new-dtags -Wl,-rpath,$ORIGIN -s
    CACHE INTERNAL "")

if(NOT WEIR_WITH_FLINK)
  return()
endif()

find_package(Java 17 REQUIRED COMPONENTS Runtime Development)
find_package(JNI REQUIRED COMPONENTS JVM)
find_program(MAVEN mvn REQUIRED)

add_library(weir_flink_jni STATIC EXCLUDE_FROM_ALL jni/jni.cc)
target_link_libraries(weir_flink_jni PUBLIC weir_flink PRIVATE JNI::JNI)
set_target_properties(weir_flink_jni PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)

set(folder ${PROJECT_BINARY_DIR}/lib/weir/flink)
configure_file(exports.map ${folder}/exports.map COPYONLY)
set(WEIR_FLINK_EXPORTS ${folder}/exports.map CACHE INTERNAL "")
set(WEIR_FLINK_HOST ${folder}/weir-flink.jar CACHE INTERNAL "")
set(WEIR_JAVA ${Java_JAVA_EXECUTABLE} CACHE INTERNAL "")
file(GLOB_RECURSE java CONFIGURE_DEPENDS host/*.java)
add_custom_command(
  OUTPUT ${WEIR_FLINK_HOST}
  COMMAND ${MAVEN} -q -B -f ${CMAKE_CURRENT_SOURCE_DIR}/host/pom.xml
          -Dweir.build=${CMAKE_CURRENT_BINARY_DIR}/host -Dweir.output=${folder} package
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${WEIR_FLINK_HOST}
  DEPENDS host/pom.xml ${java}
  COMMENT "Building Flink's host with Maven"
  VERBATIM)
add_custom_target(flink-host DEPENDS ${WEIR_FLINK_HOST})
add_dependencies(flink-host weir_flink_jni)

# weir_flink_job(NAME SOURCE... [LINK LIBRARY...]) adds the target NAME, which makes NAME.jar of
# sources that define weir::flink::build. It fails if the job cannot be distributed.
function(weir_flink_job name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(${name}-native MODULE EXCLUDE_FROM_ALL ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name}-native PRIVATE weir_flink_jni Weir::weir ${arg_LINK})
  target_link_options(${name}-native PRIVATE -Wl,--as-needed ${WEIR_FLINK_LINK_FLAGS}
                      LINKER:--version-script=${WEIR_FLINK_EXPORTS})
  add_custom_command(
    OUTPUT ${name}.jar
    COMMAND ${WEIR_JAVA} -cp ${WEIR_FLINK_HOST} weir.flink.Packer $<TARGET_FILE:${name}-native>
            ${name}.jar ${name}
    DEPENDS ${name}-native flink-host ${WEIR_FLINK_HOST}
    VERBATIM)
  add_custom_target(${name} DEPENDS ${name}.jar)
endfunction()

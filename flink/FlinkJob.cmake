# Shared by the build and by an installed Weir. Whoever includes it sets WEIR_FLINK_FOLDER, where the
# host lies, and WEIR_JAVA.

# A job's library finds the libraries of its jar beside itself, and so do those.
set(WEIR_FLINK_LINK_FLAGS
    -Wl,-u,JNI_OnLoad -Wl,--no-undefined -Wl,--disable-new-dtags -Wl,-rpath,$ORIGIN -s
    CACHE INTERNAL "")

# weir_flink_job(NAME SOURCE... [LINK LIBRARY...]) adds the target NAME, which makes NAME.jar of
# sources that define weir::flink::build. It fails if the job cannot be distributed.
function(weir_flink_job name)
  if(NOT TARGET Weir::flink_jni)
    message(FATAL_ERROR "weir_flink_job needs WEIR_WITH_FLINK")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(${name}-native MODULE EXCLUDE_FROM_ALL ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name}-native PRIVATE Weir::flink_jni Weir::weir ${arg_LINK})
  target_link_options(${name}-native PRIVATE -Wl,--as-needed ${WEIR_FLINK_LINK_FLAGS}
                      LINKER:--version-script=${WEIR_FLINK_FOLDER}/exports.map)
  add_custom_command(
    OUTPUT ${name}.jar
    COMMAND ${WEIR_JAVA} -cp ${WEIR_FLINK_FOLDER}/weir-flink.jar weir.flink.Packer
            $<TARGET_FILE:${name}-native> ${name}.jar ${name}
    DEPENDS ${name}-native ${WEIR_FLINK_FOLDER}/weir-flink.jar
    VERBATIM)
  add_custom_target(${name} DEPENDS ${name}.jar)
  if(TARGET flink-host)
    add_dependencies(${name} flink-host)
  endif()
endfunction()

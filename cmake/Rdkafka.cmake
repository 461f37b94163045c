# Gives the target Weir::rdkafka. A distribution's librdkafka is often too old to log in to Kafka 4
# with SCRAM, or to tell a topic from an earlier one of its name, so Weir brings Confluent's build.
# That holds its own OpenSSL, zlib and zstd, and exports none of their symbols. It comes with no
# header, but the ABI is stable, so the system's header serves for both.

set(can_bundle OFF)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  set(can_bundle ON)
endif()
option(WEIR_BUNDLE_RDKAFKA "Fetch a current librdkafka with pip, in place of the system's" ${can_bundle})

pkg_check_modules(rdkafka REQUIRED rdkafka>=2.0)
add_library(Weir::rdkafka INTERFACE IMPORTED GLOBAL)
target_include_directories(Weir::rdkafka INTERFACE ${rdkafka_INCLUDE_DIRS})
if(NOT WEIR_BUNDLE_RDKAFKA)
  target_link_libraries(Weir::rdkafka INTERFACE ${rdkafka_LINK_LIBRARIES})
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/rdkafka.txt)
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/fetch-rdkafka ${CMAKE_SYSTEM_PROCESSOR}
                OUTPUT_VARIABLE fetched OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Fetching librdkafka needs python3-venv and pip's package index. "
                      "To use the system's instead, set -DWEIR_BUNDLE_RDKAFKA=OFF.")
endif()

# It lies beside Weir's own libraries, here as in an installation.
file(GLOB bundled_rdkafka_name RELATIVE ${fetched} ${fetched}/librdkafka*)
set(bundled_rdkafka ${PROJECT_BINARY_DIR}/lib/weir/${bundled_rdkafka_name})
set(bundled_rdkafka_licence ${PROJECT_BINARY_DIR}/LICENSE.librdkafka)
configure_file(${fetched}/${bundled_rdkafka_name} ${bundled_rdkafka} COPYONLY)
configure_file(${fetched}/LICENSE ${bundled_rdkafka_licence} COPYONLY)
target_link_libraries(Weir::rdkafka INTERFACE ${bundled_rdkafka})

find_package(GTest REQUIRED)

# The tests to run under each sanitizer have its name as a label.
add_custom_target(tests-address)
add_custom_target(tests-thread)

# One test program per folder, built from every .cc file in it.
function(weir_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;LABELS;ARGS")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  string(REPLACE "/" "-" name test-${folder})
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  # Tests are compiled far more often than they are run for long.
  target_compile_options(${name} PRIVATE -O0 -UNDEBUG)
  if(WEIR_SANITIZE)
    weir_compile_by_folder(${name})
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${folder} COMMAND ${name} --gtest_brief=1 ${arg_ARGS})
  set_tests_properties(${folder} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 600)
  foreach(label ${arg_LABELS})
    add_dependencies(tests-${label} ${name})
  endforeach()
endfunction()

add_library(simulated_file_system STATIC support/simulated_file_system.cc)
target_include_directories(simulated_file_system PRIVATE .)
target_link_libraries(simulated_file_system PUBLIC weir_store)

weir_tests(core LINK weir_core LABELS address)
weir_tests(window LINK weir_window LABELS address)
target_compile_definitions(test-window PRIVATE
  WEIR_SAVED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/compatibility/0.1-standalone")
weir_tests(window/policy LINK weir_window LABELS address)
weir_tests(store LINK simulated_file_system PkgConfig::xxhash LABELS address)
weir_tests(runtime LINK weir_runtime LABELS address thread)
weir_tests(region LINK weir_runtime simulated_file_system LABELS address thread)
weir_tests(operators LINK Weir::testing LABELS address thread)
weir_tests(io/csv LINK weir_io LABELS address)
weir_tests(io/json LINK weir_io LABELS address)
weir_tests(io/columns LINK weir_pipeline LABELS address thread)
weir_tests(io/live LINK weir_pipeline LABELS address thread)
weir_tests(io/resume LINK weir_pipeline LABELS address thread)
weir_tests(io/sink LINK weir_io simulated_file_system LABELS address thread)
weir_tests(io/spl LINK weir_spl Weir::testing LABELS address)
weir_tests(io/text LINK weir_io LABELS address)
weir_tests(io/transport LINK weir_io LABELS address thread)
weir_tests(operators/windows LINK Weir::testing LABELS address)
weir_tests(pipeline LINK Weir::testing simulated_file_system LABELS address thread)
weir_tests(keyed LINK Weir::testing LABELS address thread)
weir_tests(relational LINK Weir::testing LABELS address thread)
weir_tests(order LINK Weir::testing LABELS address thread)
weir_tests(sql/connectors LINK weir_sql LABELS address thread)
weir_tests(sql/functions LINK weir_sql LABELS address)
weir_tests(sql/queries LINK weir_sql weir_pipeline simdjson::simdjson LABELS address)
target_compile_definitions(test-sql-queries PRIVATE WEIR_SOURCE="${PROJECT_SOURCE_DIR}")
weir_tests(kafka LINK weir_kafka LABELS address)
weir_tests(status LINK weir_status weir_pipeline LABELS address thread)
weir_tests(flink LINK weir_flink weir_kafka LABELS address)
set(saved WEIR_SAVED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/compatibility/0.1/saved")
target_compile_definitions(test-flink PRIVATE ${saved})
weir_tests(testing LINK Weir::testing LABELS address)
weir_tests(spl LINK weir_spl LABELS address)
weir_tests(simulation LINK Weir::weir simulated_file_system LABELS address)
weir_tests(fuzz LINK weir_spl weir_sql simulated_file_system PkgConfig::xxhash LABELS address)
set_tests_properties(fuzz PROPERTIES ENVIRONMENT WEIR_SOURCE=${PROJECT_SOURCE_DIR})
weir_tests(compiler LINK weir_compiler LABELS address)
set_tests_properties(compiler PROPERTIES ENVIRONMENT WEIR_SOURCE=${PROJECT_SOURCE_DIR})

if(WEIR_BUILD_PROGRAMS)
  foreach(family spl flink)
    add_test(NAME conformance/${family} COMMAND weir-conformance ${family}
             ${CMAKE_CURRENT_SOURCE_DIR}/conformance/cases/${family}-windows.jsonl)
  endforeach()
  weir_tests(project ARGS --gtest_filter=-RealData/*)
  add_dependencies(test-project programs weir-cliffs weir-nexmark)
  # A test of its own, so that CTest shows when the data is absent.
  add_test(NAME real-data COMMAND test-project --gtest_filter=RealData/*)
  set_tests_properties(real-data PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED")
  weir_tests(cli LINK weir_compiler)
  add_dependencies(test-cli weir-cli)
  set(environment WEIR_SOURCE=${PROJECT_SOURCE_DIR} WEIR_BIN=${PROJECT_BINARY_DIR}/bin
                  WEIR_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
  set_tests_properties(project real-data cli PROPERTIES ENVIRONMENT "${environment}")

  # These need Java, a browser or DuckDB, so only `./dev test --all` runs them.
  # The failover needs three brokers, so `./dev failover` runs it on demand.
  weir_tests(kafka/broker LINK weir_kafka weir_sql weir_status Weir::rdkafka
             ARGS --gtest_filter=-KafkaFailover.*)
  target_sources(test-kafka-broker PRIVATE sql/connectors/tables.cc)
  weir_tests(status/browser LINK weir_status weir_pipeline)
  weir_tests(sql/duckdb LINK weir_sql)
  foreach(name test-kafka-broker test-status-browser)
    target_sources(${name} PRIVATE cli/shell.cc)
    add_dependencies(${name} weir-cli)
  endforeach()
  set_tests_properties(kafka/broker status/browser sql/duckdb PROPERTIES LABELS services TIMEOUT 1500
                       ENVIRONMENT "${environment}")

  if(WEIR_WITH_FLINK)
    add_test(NAME flink/host WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c [[
      classes=$(tools/java/compile flink/host -Xlint:all -Werror) &&
      java -cp "$classes" org.junit.runner.JUnitCore weir.flink.KafkaOutputTest \
        weir.flink.KafkaPropertiesTest weir.flink.SettingsTest weir.flink.TopicSourceTest]])
    set_tests_properties(flink/host PROPERTIES LABELS services)
    weir_tests(flink/cluster LINK weir_kafka Weir::rdkafka)
    target_sources(test-flink-cluster PRIVATE cli/shell.cc kafka/broker/broker.cc
                   kafka/broker/proxy.cc)
    weir_flink_job(flink-totals flink/cluster/job/totals.cc)
    add_dependencies(test-flink-cluster weir-cli flink-totals)
    set_target_properties(test-flink-cluster PROPERTIES EXCLUDE_FROM_ALL ON)
    set_tests_properties(flink/cluster PROPERTIES LABELS services TIMEOUT 1800 RUN_SERIAL ON
                         ENVIRONMENT "${environment}")
  endif()

  if(WEIR_INSTALL)
    foreach(way installed fetched)
      add_test(NAME install/${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${way}
               ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
      set_tests_properties(install/${way} PROPERTIES LABELS packaging TIMEOUT 1500
                           SKIP_RETURN_CODE 77)
    endforeach()
  endif()
  add_test(NAME compatibility/0.1/commands
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compatibility/0.1/commands $<TARGET_FILE:weir-cli>)
  set_tests_properties(compatibility/0.1/commands PROPERTIES TIMEOUT 600
                       ENVIRONMENT "${environment}")
  foreach(script compatibility/0.1/resume-spl compatibility/0.1-windows/resume-spl
          compatibility/0.1-rotation/resume-spl)
    add_test(NAME ${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:weir-cli>)
    set_tests_properties(${script} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
  endforeach()
  weir_tests(compatibility/0.1 LINK Weir::weir Weir::testing Weir::kafka Weir::status)
  target_compile_definitions(test-compatibility-0.1 PRIVATE ${saved})
  target_compile_definitions(test-kafka-broker PRIVATE ${saved})

  weir_tests(compat LINK weir_compat)
  add_test(NAME compat/perl COMMAND prove tests/compat/perl WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

  weir_tests(spl/prototypes LINK weir_compiler)
  add_dependencies(test-spl-prototypes weir-job)
  target_compile_definitions(
    test-spl-prototypes PRIVATE WEIR_LIBRARY="$<TARGET_FILE:weir-job>"
    WEIR_COMPILE="${CMAKE_CXX_COMPILER} -std=c++20 -I'${PROJECT_SOURCE_DIR}/include'")
  set_tests_properties(spl/prototypes PROPERTIES ENVIRONMENT "${environment}")

  # Each SPL program that has its expected output beside it.
  file(GLOB_RECURSE outputs CONFIGURE_DEPENDS programs/*.out compat/*.out
       ${PROJECT_SOURCE_DIR}/examples/*.out)
  foreach(output ${outputs})
    string(REGEX REPLACE "out$" "spl" program ${output})
    string(REGEX REPLACE "^.*/([^/]+/[^/]+)\\.out$" "\\1" name ${output})
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/run $<TARGET_FILE:weir-cli>
             ${program})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
  endforeach()
endif()

# `./dev test PATTERN` builds the target that is named after each test. These have no program of
# their own.
get_directory_property(tests TESTS)
foreach(test ${tests})
  string(REPLACE "/" "-" name test-${test})
  if(TARGET ${name})
    continue()
  endif()
  add_custom_target(${name})
  if(test MATCHES "^conformance/")
    add_dependencies(${name} weir-conformance)
  elseif(test STREQUAL "real-data")
    add_dependencies(${name} test-project)
  elseif(test STREQUAL "install/installed")
    add_dependencies(${name} installable)
  elseif(NOT test MATCHES "^(flink/host|compat/perl|install/fetched)$")
    add_dependencies(${name} weir-cli)
  endif()
endforeach()

# One static library per layer, built from every .cc file in the layer's folder.
function(weir_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  add_library(weir_${name} STATIC ${sources})
  target_include_directories(weir_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:include> PRIVATE .)
  set_target_properties(weir_${name} PROPERTIES EXPORT_NAME ${name}
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir)
  target_link_libraries(weir_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  weir_compile_by_folder(weir_${name})
endfunction()

weir_layer(core PUBLIC Threads::Threads PRIVATE ${CCTZ_LIBRARY} PkgConfig::xxhash)
target_compile_features(weir_core PUBLIC cxx_std_20)
# A fused multiply-add would make a result depend on the processor.
target_compile_options(weir_core PUBLIC -ffp-contract=off)

weir_layer(window PUBLIC weir_core)
weir_layer(store PUBLIC weir_core PRIVATE PkgConfig::xxhash)
weir_layer(state PUBLIC weir_window)
weir_layer(runtime PUBLIC weir_state weir_store)
weir_layer(operators PUBLIC weir_runtime)
# These would load two words at once that have just been stored one by one, which stalls.
target_compile_options(weir_state PRIVATE -fno-tree-slp-vectorize)
target_compile_options(weir_operators PRIVATE -fno-tree-slp-vectorize)
weir_layer(io PUBLIC weir_runtime PRIVATE hwy::hwy simdjson::simdjson ZLIB::ZLIB PkgConfig::zstd
           BZip2::BZip2 PkgConfig::xxhash PkgConfig::pcre2 PkgConfig::uchardet ${UNISTRING_LIBRARY})

weir_layer(pipeline PUBLIC weir_operators weir_io)

# Libraries of their own, so that a program that uses neither needs neither. They are of use only
# with a job, so each brings the whole engine.
if(WEIR_WITH_KAFKA)
  weir_layer(kafka PUBLIC weir_pipeline PRIVATE Weir::rdkafka)
  add_library(Weir::kafka ALIAS weir_kafka)
endif()
if(WEIR_WITH_STATUS)
  weir_layer(status PUBLIC weir_pipeline PRIVATE PkgConfig::httplib)
  add_library(Weir::status ALIAS weir_status)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS status/page/page.css
               status/page/page.html status/page/page.js)
  file(READ status/page/page.css style)
  file(READ status/page/page.js script)
  file(READ status/page/page.html page)
  string(CONFIGURE "${page}" page @ONLY)
  configure_file(status/page/page.cc.in page.cc @ONLY)
  target_sources(weir_status PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cc)
endif()

if(WEIR_WITH_SQL)
  weir_layer(sql PUBLIC weir_pipeline PRIVATE ${CCTZ_LIBRARY} ${UNISTRING_LIBRARY} PkgConfig::pcre2
             PkgConfig::nettle PkgConfig::xxhash simdjson::simdjson)
  target_compile_options(weir_sql PRIVATE -fno-semantic-interposition)
  add_library(Weir::sql ALIAS weir_sql)
  if(WEIR_WITH_KAFKA)
    target_link_libraries(weir_sql PRIVATE weir_kafka)
    target_compile_definitions(weir_sql PRIVATE WEIR_WITH_KAFKA)
  endif()
endif()

weir_layer(testing PUBLIC weir_pipeline)
add_library(Weir::testing ALIAS weir_testing)

add_library(weir INTERFACE)
target_link_libraries(weir INTERFACE weir_pipeline)
add_library(Weir::weir ALIAS weir)

if(NOT with_spl)
  return()
endif()

weir_layer(spl PUBLIC weir_pipeline PRIVATE ${CCTZ_LIBRARY} ${UNISTRING_LIBRARY} PkgConfig::pcre2)
if(WEIR_WITH_STATUS)
  target_link_libraries(weir_spl PRIVATE weir_status)
endif()
weir_layer(compiler PUBLIC weir_operators PRIVATE weir_io pugixml::pugixml)
# It handles little text, so this builds sooner and runs as fast as users can tell.
if(NOT WEIR_SANITIZE)
  target_compile_options(weir_compiler PRIVATE -O1)
endif()

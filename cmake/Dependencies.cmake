# Third-party libraries. Only files under src/ include them.

find_package(Threads REQUIRED)
find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(hwy REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
if(WEIR_WITH_KAFKA)
  pkg_check_modules(rdkafka REQUIRED IMPORTED_TARGET rdkafka>=2.0)
endif()
if(WEIR_WITH_STATUS)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
endif()

# These ship neither a CMake package nor a pkg-config file.
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# A user's project. `check` gives it Weir in either way.
cmake_minimum_required(VERSION 3.25)
project(App LANGUAGES CXX)

if(weir_url)
  include(FetchContent)
  FetchContent_Declare(Weir GIT_REPOSITORY ${weir_url} GIT_TAG main)
  FetchContent_MakeAvailable(Weir)
else()
  find_package(Weir 0.1 REQUIRED)
endif()

add_executable(app app.cc)
target_link_libraries(app PRIVATE Weir::weir)

if(with_components)
  find_package(Weir REQUIRED COMPONENTS kafka status flink)
  add_executable(live live.cc)
  target_link_libraries(live PRIVATE Weir::weir Weir::kafka Weir::status)
  weir_flink_job(bars bars.cc)
endif()

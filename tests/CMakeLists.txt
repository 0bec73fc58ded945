# Catch2 2 is a single header, so the host's copy serves a cross build too.
find_path(CATCH2_INCLUDE_DIR catch2/catch.hpp REQUIRED NO_CMAKE_FIND_ROOT_PATH)

add_library(motes_test_main STATIC support/main.cpp)
motes_compile_options(motes_test_main)
target_include_directories(motes_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(motes_test_main PUBLIC MOTES_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One executable and one ctest entry for each area. An area is a folder with a CMakeLists.txt.
function(motes_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  motes_compile_options(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE motes_test_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

foreach(area platform time kernels world)
  add_subdirectory(${area})
endforeach()

# Catch2 and the standard headers are half of the time that a test takes to compile, so they are
# compiled once. Not where compile_commands.json is wanted: clangd and clang-tidy would trip over a
# header that another compiler precompiled, or that is not built yet.
if(CMAKE_EXPORT_COMPILE_COMMANDS)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# ccache passes over every user of a precompiled header unless it is told this.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "(^|/)ccache$" AND CMAKE_HOST_UNIX)
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
endif()

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(motes_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
motes_test_compile_options(motes_test_headers)
target_link_libraries(motes_test_headers PRIVATE motes_test_main)
target_compile_options(motes_test_headers PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_precompile_headers(motes_test_headers PRIVATE <support/catch.hpp>
  <algorithm> <array> <cmath> <filesystem> <fstream> <functional> <map> <memory> <numeric> <random>
  <set> <sstream> <thread>)

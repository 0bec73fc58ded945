cmake_minimum_required(VERSION 3.21)

file(STRINGS include/motes/base.h version_lines REGEX "^#define MOTES_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(motes VERSION ${version} LANGUAGES C
  DESCRIPTION "Millions of particles a fixed time step, with the same bits on every CPU")

include(CMakeDependentOption)
cmake_dependent_option(MOTES_BUILD_TOOLS "Build motes::io and the motes command"
  ${PROJECT_IS_TOP_LEVEL} "NOT WIN32" OFF)
option(MOTES_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(MOTES_BUILD_TESTS "Build the tests (Catch2)" ${PROJECT_IS_TOP_LEVEL})
# The benchmarks read their scenes with motes::io.
cmake_dependent_option(MOTES_BUILD_BENCH "Build the benchmarks (Google Benchmark)"
  ${PROJECT_IS_TOP_LEVEL} MOTES_BUILD_TOOLS OFF)
option(MOTES_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(MOTES_OPENMP "Spread work over OpenMP threads, if the compiler has them" ON)
cmake_dependent_option(MOTES_MPI "Let `motes run` share a shot among MPI ranks"
  OFF MOTES_BUILD_TOOLS OFF)
cmake_dependent_option(MOTES_VIEWER "Give `motes view` a window, if SDL2's headers are found"
  ON MOTES_BUILD_TOOLS OFF)
cmake_dependent_option(MOTES_RECAST "Find walkable surfaces in levels, if Recast is found"
  ON MOTES_BUILD_TOOLS OFF)
cmake_dependent_option(MOTES_FUZZ "Build motes_fuzz (clang, with a sanitizer in the flags)"
  OFF "MOTES_BUILD_TOOLS;MOTES_BUILD_TESTS" OFF)
option(MOTES_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(MOTES_BUILD_TESTS OR MOTES_BUILD_BENCH)
  enable_language(CXX)
endif()
if(MOTES_BUILD_TESTS)
  enable_testing()
endif()

include(GNUInstallDirs)
include(cmake/CompileOptions.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(MOTES_BUILD_TOOLS)
  add_subdirectory(src/io)
  add_subdirectory(src/view)
  add_subdirectory(src/cli)
endif()
if(SKBUILD_PROJECT_NAME STREQUAL "motes" AND PROJECT_IS_TOP_LEVEL) # pip is building the wheel
  add_subdirectory(python)
endif()
if(MOTES_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(MOTES_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(MOTES_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(MOTES_INSTALL)
  include(cmake/Install.cmake)
endif()

cmake_minimum_required(VERSION 3.21)

file(STRINGS include/motes/base.h version_lines REGEX "^#define MOTES_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(motes VERSION ${version} LANGUAGES C)

option(MOTES_BUILD_TESTS "Build the tests (Catch2)" ${PROJECT_IS_TOP_LEVEL})
option(MOTES_OPENMP "Spread work over OpenMP threads" ON)
option(MOTES_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/CompileOptions.cmake)

add_subdirectory(src)

if(MOTES_BUILD_TESTS)
  enable_language(CXX)
  enable_testing()
  add_subdirectory(tests)
endif()

# Finds all that the chosen options need, and names all that is missing in one message.

set(missing "")
set(missing_packages "")
macro(motes_require found name debian_package option)
  if(NOT ${found})
    string(APPEND missing "  ${name}")
    if(NOT "${option}" STREQUAL "")
      string(APPEND missing " (not needed with -D${option}=OFF)")
    endif()
    string(APPEND missing "\n")
    string(APPEND missing_packages " ${debian_package}")
  endif()
endmacro()

# The runtime is linked by file. The OpenMP::OpenMP_C target would hand -fopenmp to consumers, and
# does not exist in a project that enables only C++.
set(MOTES_OPENMP_FLAGS "")
set(MOTES_OPENMP_LIBRARIES "")
if(MOTES_OPENMP)
  find_package(OpenMP QUIET COMPONENTS C)
  if(OpenMP_C_FOUND)
    separate_arguments(MOTES_OPENMP_FLAGS NATIVE_COMMAND "${OpenMP_C_FLAGS}")
    set(MOTES_OPENMP_LIBRARIES ${OpenMP_C_LIBRARIES})
  else()
    message(STATUS "motes: no OpenMP, so one thread (for clang, install libomp-dev)")
  endif()
endif()

if(MOTES_BUILD_TESTS)
  find_package(Catch2 3 CONFIG QUIET)
  if(NOT Catch2_FOUND)
    # Catch2 2 is a single header, so the host's copy serves a cross build too.
    find_path(CATCH2_INCLUDE_DIR catch2/catch.hpp CMAKE_FIND_ROOT_PATH_BOTH)
    motes_require(CATCH2_INCLUDE_DIR "Catch2 2.13 or 3" catch2 MOTES_BUILD_TESTS)
  endif()
endif()

if(MOTES_BUILD_BENCH)
  find_package(benchmark CONFIG QUIET)
  motes_require(benchmark_FOUND "Google Benchmark" libbenchmark-dev MOTES_BUILD_BENCH)
endif()

if(missing)
  message(FATAL_ERROR "motes could not find:\n${missing}"
    "On Debian or Ubuntu:\n  sudo apt-get install${missing_packages}\n")
endif()

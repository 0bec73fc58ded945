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

# Makes `target` for a library that is only headers, if `header` is found, and sets `variable` to
# its include folder. The host's copy serves a cross build too. It is reached through a link to its
# own folder, which keeps the rest of the host's headers out.
function(motes_find_headers target variable header)
  find_path(${variable} ${header} CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT ${variable})
    return()
  endif()
  string(REGEX MATCH "^[^/]+" folder ${header})
  set(link_dir ${PROJECT_BINARY_DIR}/dependencies/${target})
  file(MAKE_DIRECTORY ${link_dir})
  file(CREATE_LINK ${${variable}}/${folder} ${link_dir}/${folder} SYMBOLIC RESULT link_error)
  if(link_error)
    file(COPY ${${variable}}/${folder} DESTINATION ${link_dir})
  endif()
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${link_dir})
endfunction()

motes_find_headers(motes_simde SIMDE_INCLUDE_DIR simde/x86/avx2.h)
motes_require(SIMDE_INCLUDE_DIR SIMDe libsimde-dev "")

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

if(MOTES_BUILD_TOOLS)
  list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
  find_package(LibYAML QUIET)
  find_package(ZLIB QUIET)
  find_package(PNG QUIET)
  motes_require(LibYAML_FOUND libyaml libyaml-dev MOTES_BUILD_TOOLS)
  motes_require(ZLIB_FOUND zlib zlib1g-dev MOTES_BUILD_TOOLS)
  motes_require(PNG_FOUND libpng libpng-dev MOTES_BUILD_TOOLS)
endif()

if(MOTES_MPI)
  find_package(MPI 3 QUIET COMPONENTS C)
  motes_require(MPI_C_FOUND "MPI 3" libopenmpi-dev MOTES_MPI)
endif()

if(MOTES_BUILD_TESTS AND NOT WIN32)
  find_package(Catch2 3 CONFIG QUIET)
  if(NOT Catch2_FOUND)
    motes_find_headers(motes_catch2 CATCH2_INCLUDE_DIR catch2/catch.hpp)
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

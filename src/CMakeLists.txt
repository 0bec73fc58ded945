# The core is an object library so that the tests can reach its hidden functions.
add_library(motes_core OBJECT)
motes_compile_options(motes_core)
target_include_directories(motes_core PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})

# The runtime is linked by file: the OpenMP::OpenMP_C target would pass -fopenmp to consumers, and
# does not exist in a project that enables only C++.
set(system_libraries "")
if(MOTES_OPENMP)
  find_package(OpenMP QUIET COMPONENTS C)
  if(OpenMP_C_FOUND)
    separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
    set_source_files_properties(platform/threads.c PROPERTIES
      COMPILE_OPTIONS "${openmp_flags}" INCLUDE_DIRECTORIES "${OpenMP_C_INCLUDE_DIRS}")
    list(APPEND system_libraries ${OpenMP_C_LIBRARIES})
  endif()
endif()
if(UNIX)
  list(APPEND system_libraries m)
endif()
target_link_libraries(motes_core PUBLIC ${system_libraries})

add_subdirectory(platform)
add_subdirectory(time)
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels kernels)
add_subdirectory(world)

add_library(motes $<TARGET_OBJECTS:motes_core>)
add_library(motes::motes ALIAS motes)
target_include_directories(motes PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(motes PRIVATE ${system_libraries})

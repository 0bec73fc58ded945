# The core is an object library so that the tests can reach its hidden functions.
add_library(motes_core OBJECT)
motes_compile_options(motes_core)
target_include_directories(motes_core PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
set(system_libraries ${CMAKE_DL_LIBS} $<$<BOOL:${UNIX}>:m>)
target_link_libraries(motes_core PUBLIC ${MOTES_OPENMP_LIBRARIES} ${system_libraries})
set_source_files_properties(base/threads.c PROPERTIES
  COMPILE_OPTIONS "${MOTES_OPENMP_FLAGS}" INCLUDE_DIRECTORIES "${OpenMP_C_INCLUDE_DIRS}")
if(WIN32 AND BUILD_SHARED_LIBS)
  target_compile_definitions(motes_core PRIVATE MOTES_EXPORTS)
endif()

# The layers, from the bottom up; docs/architecture.md says what each may use.
foreach(layer base time geometry spatial particles solver crowd rules objects step world query persist)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.c)
  target_sources(motes_core PRIVATE ${sources})
endforeach()
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels kernels)

add_library(motes $<TARGET_OBJECTS:motes_core>)
add_library(motes::motes ALIAS motes)
set_target_properties(motes PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(motes PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(motes PRIVATE
  "$<BUILD_INTERFACE:${MOTES_OPENMP_LIBRARIES}>" ${system_libraries})

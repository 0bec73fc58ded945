# The core is an object library so that the tests can reach its hidden functions.
add_library(motes_core OBJECT)
motes_compile_options(motes_core)
target_include_directories(motes_core PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
if(UNIX)
  target_link_libraries(motes_core PUBLIC m)
endif()

add_subdirectory(platform)
add_subdirectory(time)
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels kernels)
add_subdirectory(world)

add_library(motes $<TARGET_OBJECTS:motes_core>)
add_library(motes::motes ALIAS motes)
target_include_directories(motes PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(UNIX)
  target_link_libraries(motes PRIVATE m)
endif()

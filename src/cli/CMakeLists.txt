file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(motes_cli ${sources})
motes_compile_options(motes_cli)
# The objects, not motes::io, because the command shares its hidden helpers for numbers and files.
target_link_libraries(motes_cli PRIVATE motes_view motes_io_objects)
target_compile_definitions(motes_cli PRIVATE
  MOTES_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" MOTES_BUILD_TYPE="$<CONFIG>")
set_target_properties(motes_cli PROPERTIES
  OUTPUT_NAME motes RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(Examples.cmake)
if(MOTES_MPI)
  target_link_libraries(motes_cli PRIVATE MPI::MPI_C)
  set_source_files_properties(util/ranks.c PROPERTIES COMPILE_DEFINITIONS MOTES_MPI)
endif()

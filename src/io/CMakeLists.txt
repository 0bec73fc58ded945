set(libraries LibYAML::LibYAML PNG::PNG ZLIB::ZLIB json-c::json-c ${MOTES_RECAST_LIBRARIES}
  -pthread m)

# An object library, so that the command and the tests can reach its hidden functions.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(MOTES_RECAST_LIBRARIES)
  list(TRANSFORM sources REPLACE "no_recast\\.c$" recast.cpp)
  set_source_files_properties(walkable/recast.cpp PROPERTIES
    COMPILE_OPTIONS "-isystem;${RECAST_INCLUDE_DIR};-fvisibility=hidden;-fno-exceptions")
endif()
add_library(motes_io_objects OBJECT ${sources})
motes_compile_options(motes_io_objects)
target_include_directories(motes_io_objects PUBLIC ${PROJECT_SOURCE_DIR}/src
  PRIVATE ${PROJECT_SOURCE_DIR}) # for the header-only vector helpers in kernels/
target_link_libraries(motes_io_objects PUBLIC motes::motes ${libraries} PRIVATE motes_simde)

add_library(motes_io $<TARGET_OBJECTS:motes_io_objects>)
add_library(motes::io ALIAS motes_io)
set_target_properties(motes_io PROPERTIES
  EXPORT_NAME io VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(motes_io PUBLIC motes::motes PRIVATE ${libraries})

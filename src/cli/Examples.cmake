# Writes the definitions of examples.h.
file(GLOB paths CONFIGURE_DEPENDS LIST_DIRECTORIES false ${PROJECT_SOURCE_DIR}/examples/scenes/*)
list(FILTER paths INCLUDE REGEX "\\.(yaml|obj|ply|fga)$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})

set(rows "")
set(scenes "")
foreach(path IN LISTS paths)
  cmake_path(GET path FILENAME name)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  # Not a string, which C need not allow to pass 4,095 characters.
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", (const char[]){${bytes}0}, ${size}},\n")
  if(name MATCHES "(.*)\\.yaml$")
    list(APPEND scenes ${CMAKE_MATCH_1})
  endif()
endforeach()
list(JOIN scenes " " scenes)

file(CONFIGURE OUTPUT examples.c @ONLY CONTENT [[
#include "cli/commands/examples.h"

const char motes_example_names[] = "@scenes@";
const motes_example_file motes_example_files[] = {
@rows@    {NULL, NULL, 0},
};
]])
target_sources(motes_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/examples.c)

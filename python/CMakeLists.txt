# What the wheel holds besides python/motes: one shared library with all of motes, its declarations
# for cffi, and the command.
find_package(Python REQUIRED COMPONENTS Interpreter)

add_library(motes_python MODULE arrays.c events.c glue.c parameters.c $<TARGET_OBJECTS:motes_core>)
motes_compile_options(motes_python)
target_include_directories(motes_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(motes_python PRIVATE motes_io_objects)
# A host application may have loaded another release of motes.
target_link_options(motes_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic>)
set_target_properties(motes_python PROPERTIES OUTPUT_NAME motes PREFIX lib SUFFIX .so)

file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/*.h)
add_custom_command(OUTPUT _declarations.py
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/declare.py ${PROJECT_SOURCE_DIR}/include
    ${CMAKE_CURRENT_SOURCE_DIR}/glue.h _declarations.py
  DEPENDS declare.py glue.h ${headers} VERBATIM)
add_custom_target(motes_python_declarations ALL DEPENDS _declarations.py)

install(TARGETS motes_python DESTINATION motes COMPONENT python)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_declarations.py DESTINATION motes COMPONENT python)
install(TARGETS motes_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)

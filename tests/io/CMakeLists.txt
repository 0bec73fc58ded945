file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
motes_add_tests(io SOURCES ${sources} LIBRARIES motes_io_objects)

# Turkish has decimal commas, and its capital of "i" is not "I".
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/tr_TR/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR
    OUTPUT_QUIET ERROR_QUIET)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(io_tests PRIVATE host_test.cpp)
  set_source_files_properties(host_test.cpp PROPERTIES COMPILE_DEFINITIONS MOTES_LOCALES="${locales}")
  target_link_options(io_tests PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign,--wrap=free)
endif()

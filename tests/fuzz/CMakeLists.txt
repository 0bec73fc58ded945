# instrument(TARGET REGEX FLAG): gives the flag to the target's sources that match.
function(instrument target regex flag)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  list(FILTER sources INCLUDE REGEX "${regex}")
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${flag})
endfunction()

# The other tests share this build, so the kernels are left alone, and only the readers' comparisons
# are traced.
set(layers "time|geometry|spatial|particles|solver|crowd|objects|step|world|query")
instrument(motes_core "/src/(${layers})/|/base/(parallel|properties|radix_sort).c$"
  -fsanitize-coverage=inline-8bit-counters,pc-table)
instrument(motes_core "/src/(persist|rules)/|/(tagged|packed_geometry).c$" -fsanitize=fuzzer-no-link)
instrument(motes_io_objects "/src/io/(util|import|scene|cache)/" -fsanitize=fuzzer-no-link)

# The command's own readers are not in a library.
set(cli ${PROJECT_SOURCE_DIR}/src/cli)
add_executable(motes_fuzz exercise.c main.c rules.c sandbox.c seals.c states.c text_files.c shapes.c
  ${cli}/play/frame_times.c ${cli}/play/time_titles.c ${cli}/util/report.c)
motes_compile_options(motes_fuzz)
target_include_directories(motes_fuzz PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(motes_fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(motes_fuzz PRIVATE -fsanitize=fuzzer LINKER:--wrap=fopen)
target_link_libraries(motes_fuzz PRIVATE motes_io_objects)
set_target_properties(motes_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

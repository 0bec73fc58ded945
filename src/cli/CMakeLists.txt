add_executable(motes_cli
  bench.c cache.c cache_options.c check.c compare.c completion.c cpu_name.c event_log.c
  frame_times.c job_files.c neighbours.c
  info.c init.c journal.c main.c man.c merge.c options.c outputs.c play.c plot.c
  process.c profile.c progress.c ranks.c report.c restart.c run.c schema.c shoot.c stage.c
  time_titles.c timeline.c view.c
  bench/print.c bench/timing.c
  compare/judge.c compare/match.c compare/measure.c compare/paired.c compare/print.c
  compare/statistics.c compare/warnings.c)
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
  set_source_files_properties(ranks.c PROPERTIES COMPILE_DEFINITIONS MOTES_MPI)
endif()

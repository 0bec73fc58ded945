motes_add_tests(time SOURCES budget_test.cpp clock_test.cpp easing_test.cpp LIBRARIES motes_core)

add_executable(overload_plots overload_plots.c ${PROJECT_SOURCE_DIR}/src/cli/play/plot.c)
motes_compile_options(overload_plots)
target_link_libraries(overload_plots PRIVATE motes_core)
add_custom_target(update_overload_plots COMMAND overload_plots
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs/images)

find_package(Threads REQUIRED)
motes_add_tests(base
  SOURCES cpu_quota_test.cpp threads_test.cpp
  LIBRARIES motes_core Threads::Threads)

# The OpenMP runtime reads its settings once, so each of these needs a process of its own.
set(program ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:base_tests>)
add_test(NAME base.omp_num_threads COMMAND ${program} [one_thread])
set_tests_properties(base.omp_num_threads PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME base.no_workers COMMAND ${program} [no_workers])
  set(first_allowed_cpu [[$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)]])
  add_test(NAME base.affinity
    COMMAND sh -c "exec taskset -c ${first_allowed_cpu} \"$@\"" sh ${program} [one_thread])
  set_tests_properties(base.affinity PROPERTIES ENVIRONMENT OMP_NUM_THREADS=8)
endif()

foreach(name rounding rounding_without_flags)
  add_executable(${name}_test rounding_test.c)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name}_test PRIVATE -O3)
  add_test(NAME base.${name} COMMAND ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:${name}_test>)
endforeach()
motes_compile_options(rounding_test)

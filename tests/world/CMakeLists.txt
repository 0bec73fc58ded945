# The tests that drive a whole world lie in the folders of what they test. They share one
# executable, because each more would take time to link and start.
option(MOTES_TEST_ONLY_BITS "Of those, build only the files with golden hashes" OFF)
set(sources determinism_test.cpp routes_test.cpp time_test.cpp)
if(NOT MOTES_TEST_ONLY_BITS)
  list(APPEND sources
    allocation_test.cpp endurance_test.cpp errors_test.cpp interplay_test.cpp
    moves_test.cpp profile_test.cpp random_test.cpp
    governor/governor_test.cpp governor/pacing_test.cpp
    ../particles/attributes_test.cpp ../particles/particles_test.cpp
    ../objects/keyframes_test.cpp
    ../step/close_pass_test.cpp ../step/forces_test.cpp ../step/motion_test.cpp
    ../step/lead_test.cpp ../step/time_scale_test.cpp
    ../step/emit/emitters_test.cpp ../step/emit/owners_test.cpp ../step/emit/shapes_2d_test.cpp
    ../step/collide/colliders_test.cpp ../step/collide/fast_colliders_test.cpp
    ../step/collide/heightfield_test.cpp ../step/collide/mesh_test.cpp
    ../step/collide/flat_test.cpp ../step/collide/turns_test.cpp
    ../step/effects/delay_test.cpp ../step/effects/instances_test.cpp
    ../step/rules/blocks_test.cpp ../step/rules/host_test.cpp
    ../step/events/report_test.cpp ../step/events/sub_emitters_test.cpp
    ../step/events/contact_events_test.cpp ../solver/materials_test.cpp
    ../crowd/behaviour_test.cpp ../crowd/crowd_test.cpp ../crowd/ground_test.cpp
    ../crowd/navigation_test.cpp
    ../query/embedding_test.cpp ../query/trajectory_test.cpp
    ../solver/contacts_test.cpp ../solver/impacts_test.cpp ../solver/links_test.cpp
    ../solver/surfaces_test.cpp ../solver/chains_test.cpp ../solver/liquid_test.cpp
    ../solver/sleep_test.cpp)
  file(GLOB rules_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ../rules/*_test.cpp)
  list(APPEND sources ${rules_tests})
endif()
motes_add_tests(world SOURCES ${sources} LIBRARIES motes::motes ARGUMENTS ~[bits]~[bulk]~[survey])
# ../io/CMakeLists.txt makes these.
target_compile_definitions(world_tests PRIVATE MOTES_LOCALES="${PROJECT_BINARY_DIR}/tests/io/locales")

# Long runs that measure, or that try many cases of what the others try once.
if(NOT MOTES_TEST_ONLY_BITS)
  add_test(NAME world.bulk COMMAND ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:world_tests> [bulk])
endif()

# The golden hashes and stored files. Where they hold, the slower tests of physics can find no more.
add_test(NAME world.bits COMMAND ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:world_tests> [bits])

# The stack that tasks need is a promise about optimised builds. This program has its own copy of
# parallel.c, which hands even the smallest job to `parallel_for`.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(c_flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
if(CMAKE_USE_PTHREADS_INIT AND NOT BUILD_SHARED_LIBS AND NOT MOTES_TEST_LAUNCHER
   AND c_flags MATCHES "-O[23]" AND NOT c_flags MATCHES "-O0|-fsanitize")
  add_library(motes_eager_parallel OBJECT ${PROJECT_SOURCE_DIR}/src/base/parallel.c)
  motes_compile_options(motes_eager_parallel)
  target_include_directories(motes_eager_parallel PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(motes_eager_parallel PRIVATE MOTES_EFFORT_PER_THREAD=1)
  motes_add_tests(stack SOURCES stack_test.cpp ../rules/compiler_stack.cpp
    LIBRARIES motes_eager_parallel motes::motes)
endif()

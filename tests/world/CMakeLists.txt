motes_add_tests(world
  SOURCES allocation_test.cpp attributes_test.cpp close_pass_test.cpp colliders_test.cpp
    contacts_test.cpp crowd_test.cpp determinism_test.cpp embedding_test.cpp emitters_test.cpp
    endurance_test.cpp errors_test.cpp families_test.cpp forces_test.cpp heightfield_test.cpp
    interplay_test.cpp mesh_test.cpp moments_test.cpp motion_test.cpp moves_test.cpp
    owners_test.cpp pacing_test.cpp particles_test.cpp profile_test.cpp random_test.cpp
    fast_colliders_test.cpp governor_test.cpp
    shapes_2d_test.cpp snapshot_test.cpp time_scale_test.cpp time_test.cpp trajectory_test.cpp
    turns_test.cpp
  LIBRARIES motes::motes
  ARGUMENTS ~[bits])

# The golden hashes and stored files. Where they hold, the slower tests of physics can find no more.
add_test(NAME world.bits COMMAND ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:world_tests> [bits])

find_package(Threads REQUIRED)
motes_add_tests(world
  SOURCES attributes_test.cpp colliders_test.cpp contacts_test.cpp crowd_test.cpp
    determinism_test.cpp embedding_test.cpp emitters_test.cpp errors_test.cpp forces_test.cpp interplay_test.cpp
    mesh_test.cpp motion_test.cpp particles_test.cpp profile_test.cpp random_test.cpp
    snapshot_test.cpp time_test.cpp trajectory_test.cpp
  LIBRARIES motes::motes Threads::Threads)
target_sources(world_tests PRIVATE allocation_test.cpp endurance_test.cpp)

find_package(Threads REQUIRED)
motes_add_tests(world
  SOURCES determinism_test.cpp errors_test.cpp motion_test.cpp particles_test.cpp time_test.cpp
    trajectory_test.cpp
    colliders_test.cpp emitters_test.cpp
  LIBRARIES motes::motes Threads::Threads)
target_sources(world_tests PRIVATE attributes_test.cpp embedding_test.cpp snapshot_test.cpp)
target_sources(world_tests PRIVATE forces_test.cpp)
target_sources(world_tests PRIVATE mesh_test.cpp profile_test.cpp)
target_sources(world_tests PRIVATE random_test.cpp)
target_sources(world_tests PRIVATE crowd_test.cpp)

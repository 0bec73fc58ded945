find_package(Threads REQUIRED)
motes_add_tests(world
  SOURCES determinism_test.cpp motion_test.cpp
  LIBRARIES motes::motes Threads::Threads)

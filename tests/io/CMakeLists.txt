motes_add_tests(io SOURCES scene_test.cpp scene_objects_test.cpp reference_test.cpp writer_test.cpp
  display_test.cpp LIBRARIES motes_io_objects)

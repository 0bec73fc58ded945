add_executable(quickstart quickstart.c)
motes_compile_options(quickstart)
target_link_libraries(quickstart PRIVATE motes::motes)
if(MOTES_BUILD_TESTS)
  add_test(NAME examples.quickstart COMMAND quickstart)
  set_tests_properties(examples.quickstart PROPERTIES
    PASS_REGULAR_EXPRESSION "^20000 sparks drawn\n$")
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
  enable_language(CXX)
  add_executable(bullet_scheduler bullet_scheduler.cpp)
  motes_compile_options(bullet_scheduler)
  target_include_directories(bullet_scheduler SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(bullet_scheduler PRIVATE motes::motes ${BULLET_LIBRARIES})
  if(MOTES_BUILD_TESTS)
    # 2.005 s is 120 steps and alpha 0.3. Semi-implicit steps give y = 25 n h - 5 n (n + 1) h^2.
    add_test(NAME examples.bullet_scheduler COMMAND bullet_scheduler)
    set_tests_properties(examples.bullet_scheduler PROPERTIES PASS_REGULAR_EXPRESSION
      "^120 steps, ball at \\(6\\.000, 29\\.833\\), drawn at \\(5\\.965, 29\\.775\\)\n$")
  endif()
endif()

# The README's C example must be examples/quickstart.c, which is compiled and run.
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../README.md readme)
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../examples/quickstart.c example)
string(FIND "${readme}" "```c\n${example}```" place)
if(place EQUAL -1)
  message(FATAL_ERROR "README.md has no C block that equals examples/quickstart.c")
endif()

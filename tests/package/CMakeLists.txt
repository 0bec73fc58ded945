# Every public header must compile alone, as C11 and as C++11, with none of our own definitions.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/include/*.h)
add_library(headers_alone OBJECT)
foreach(header ${headers})
  foreach(extension c cpp)
    file(CONFIGURE OUTPUT ${header}.${extension} CONTENT "#include <${header}>\n")
    target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.${extension})
  endforeach()
endforeach()
motes_compile_options(headers_alone)
set_target_properties(headers_alone PROPERTIES CXX_STANDARD 11 COMPILE_DEFINITIONS "")
target_include_directories(headers_alone PRIVATE ${PROJECT_SOURCE_DIR}/include)

if(EXISTS ${PROJECT_SOURCE_DIR}/README.md)
  add_test(NAME readme_example
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme_example.cmake)
endif()

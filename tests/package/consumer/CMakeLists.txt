# A user's project, in the one language that LANGUAGE names.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES ${LANGUAGE})

if(MOTES_CHECKOUT)
  add_subdirectory(${MOTES_CHECKOUT} motes)
else()
  find_package(motes 0.1 REQUIRED)
endif()

foreach(kind COMPILE_OPTIONS COMPILE_DEFINITIONS COMPILE_FEATURES LINK_OPTIONS)
  get_target_property(leaked motes::motes INTERFACE_${kind})
  if(leaked)
    message(FATAL_ERROR "motes::motes passes on ${kind}: ${leaked}")
  endif()
endforeach()

set_source_files_properties(consumer.c PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE motes::motes)

if(WITH_IO)
  find_package(motes REQUIRED COMPONENTS io)
  set_source_files_properties(io_consumer.c PROPERTIES LANGUAGE ${LANGUAGE})
  add_executable(io_consumer io_consumer.c)
  target_link_libraries(io_consumer PRIVATE motes::io)
endif()

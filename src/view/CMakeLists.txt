add_library(motes_view STATIC controls.c font.c hud.c loader.c orbit.c viewer.c window.c)
motes_compile_options(motes_view)
# It draws with src/io/render, whose objects the command links.
target_include_directories(motes_view PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_link_libraries(motes_view PRIVATE motes::motes -pthread ${CMAKE_DL_LIBS} m)

# SDL2 is loaded when a window opens and never linked, so the command starts without it.
if(MOTES_VIEWER)
  find_path(SDL2_INCLUDE_DIR SDL2/SDL.h)
  if(SDL2_INCLUDE_DIR)
    # Debian keeps part of them in a folder for the architecture.
    set(folders "${SDL2_INCLUDE_DIR}" "${SDL2_INCLUDE_DIR}/${CMAKE_LIBRARY_ARCHITECTURE}")
    list(TRANSFORM folders PREPEND -idirafter)
    set_source_files_properties(window.c PROPERTIES
      COMPILE_DEFINITIONS MOTES_SDL COMPILE_OPTIONS "${folders}")
  else()
    message(STATUS "motes: no SDL2 headers, so no `motes view` (install libsdl2-dev)")
  endif()
endif()

find_library(DETOUR_LIBRARY Detour)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd)
if(MOTES_RECAST_LIBRARIES AND DETOUR_LIBRARY AND DETOUR_CROWD_LIBRARY)
  add_executable(navigation_bench navigation_bench.cpp)
  motes_compile_options(navigation_bench)
  target_include_directories(navigation_bench SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
  target_link_libraries(navigation_bench PRIVATE motes::io motes::motes
    ${DETOUR_CROWD_LIBRARY} ${DETOUR_LIBRARY} ${RECAST_LIBRARY})
endif()

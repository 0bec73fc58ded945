add_library(motes_workloads STATIC peers.c)
motes_compile_options(motes_workloads)
target_include_directories(motes_workloads PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(motes_workloads PUBLIC
  MOTES_BENCH_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
target_link_libraries(motes_workloads PUBLIC motes::io motes::motes
  PRIVATE motes_simde ${MOTES_OPENMP_LIBRARIES} m)

# The peers get every advantage that the library gives up to be portable and repeatable.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native MOTES_HAS_MARCH_NATIVE)
target_compile_options(motes_workloads PRIVATE -O3 -ffp-contract=fast -fopenmp-simd -Wno-psabi
  ${MOTES_OPENMP_FLAGS} $<$<BOOL:${MOTES_HAS_MARCH_NATIVE}>:-march=native>)

add_executable(motes_bench motes_bench.cpp writer_bench.cpp)
motes_compile_options(motes_bench)
target_link_libraries(motes_bench PRIVATE motes_workloads benchmark::benchmark)

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_library(motes_mesh_rain INTERFACE)
  target_include_directories(motes_mesh_rain INTERFACE ${PROJECT_SOURCE_DIR}/tests)
  target_include_directories(motes_mesh_rain SYSTEM INTERFACE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(motes_mesh_rain INTERFACE ${BULLET_LIBRARIES})
  target_sources(motes_bench PRIVATE mesh_bench.cpp)
  target_link_libraries(motes_bench PRIVATE motes_mesh_rain)
endif()

add_library(motes_workloads STATIC peers.c swirl.c machine_limits.c)
motes_compile_options(motes_workloads)
target_include_directories(motes_workloads PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(motes_workloads PUBLIC
  MOTES_BENCH_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
target_link_libraries(motes_workloads PUBLIC motes::io motes::motes
  PRIVATE motes_simde ${MOTES_OPENMP_LIBRARIES} m)

# The peers get every advantage that the library gives up to be portable and repeatable.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native MOTES_HAS_MARCH_NATIVE)
target_compile_options(motes_workloads PRIVATE -O3 -ffast-math -ffp-contract=fast -fopenmp-simd
  -Wno-psabi ${MOTES_OPENMP_FLAGS} $<$<BOOL:${MOTES_HAS_MARCH_NATIVE}>:-march=native>)

find_program(MOTES_ISPC ispc DOC "The ISPC compiler, for one of the benchmarks' peers")
if(MOTES_ISPC)
  set(MOTES_ISPC_TARGET host CACHE STRING "Its --target, of at most 16 lanes")
  execute_process(COMMAND ${MOTES_ISPC} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" ispc_version "${banner}")
  add_custom_command(OUTPUT peers_ispc.o DEPENDS peers.ispc
    COMMAND ${MOTES_ISPC} -O3 --pic --opt=fast-math --target=${MOTES_ISPC_TARGET}
      ${CMAKE_CURRENT_SOURCE_DIR}/peers.ispc -o peers_ispc.o)
  target_sources(motes_workloads PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/peers_ispc.o)
  target_compile_definitions(motes_workloads PUBLIC MOTES_BENCH_ISPC="${ispc_version}")
endif()

add_executable(motes_bench motes_bench.cpp kernel_bench.cpp rule_bench.cpp scene_bench.cpp
  writer_bench.cpp)
motes_compile_options(motes_bench)
# The core's own objects, since a shared library hides the kernels.
target_link_libraries(motes_bench PRIVATE motes_core motes_workloads benchmark::benchmark)

foreach(name budget serial)
  add_executable(${name}_bench ${name}.c)
  motes_compile_options(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE motes::io motes::motes m)
endforeach()

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_library(motes_mesh_rain INTERFACE)
  target_include_directories(motes_mesh_rain INTERFACE ${PROJECT_SOURCE_DIR}/tests)
  target_include_directories(motes_mesh_rain SYSTEM INTERFACE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(motes_mesh_rain INTERFACE ${BULLET_LIBRARIES})
  target_sources(motes_bench PRIVATE bullet_bench.cpp)
  target_compile_definitions(motes_bench PRIVATE MOTES_BENCH_BULLET)
  target_link_libraries(motes_bench PRIVATE motes_mesh_rain)
endif()

add_subdirectory(game)
add_subdirectory(gate)
add_subdirectory(navigation)

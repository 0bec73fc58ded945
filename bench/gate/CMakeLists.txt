foreach(target gate_workload gate_planted)
  add_executable(${target} EXCLUDE_FROM_ALL workload.c)
  motes_compile_options(${target})
  target_link_libraries(${target} PRIVATE motes::io motes::motes)
  target_compile_definitions(${target} PRIVATE
    MOTES_BUILD="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} $<CONFIG>")
endforeach()
target_sources(gate_planted PRIVATE planted.c)
target_link_options(gate_planted PRIVATE LINKER:--wrap=motes_world_step)

target_link_libraries(motes_core PRIVATE motes_simde)

target_sources(motes_core PRIVATE scalar.c table.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  target_sources(motes_core PRIVATE avx2.c avx512.c sse2.c)
  target_compile_definitions(motes_core PRIVATE MOTES_KERNELS_X86)
  set_source_files_properties(avx2.c TARGET_DIRECTORY motes_core PROPERTIES
    COMPILE_OPTIONS $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX2,-mavx2>)
  set_source_files_properties(avx512.c TARGET_DIRECTORY motes_core PROPERTIES
    COMPILE_OPTIONS $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX512,-mavx512dq>)
  # gcc spills wide vectors with aligned moves, on a stack that Windows aligns to 16 (bug 54412).
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE avx2.c avx512.c TARGET_DIRECTORY motes_core APPEND PROPERTY
      COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  target_sources(motes_core PRIVATE neon.c)
  target_compile_definitions(motes_core PRIVATE MOTES_KERNELS_NEON)
endif()

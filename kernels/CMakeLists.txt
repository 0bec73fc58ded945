# SIMDe is headers only and has no CMake package, so the host's copy serves a cross build too.
find_path(SIMDE_INCLUDE_DIR simde/x86/avx2.h NO_CMAKE_FIND_ROOT_PATH)
if(NOT SIMDE_INCLUDE_DIR)
  message(FATAL_ERROR "SIMDe was not found. On Debian or Ubuntu, install libsimde-dev.")
endif()
# Through a link, so that the rest of the host's headers stay out of a cross build.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include)
file(CREATE_LINK ${SIMDE_INCLUDE_DIR}/simde ${CMAKE_CURRENT_BINARY_DIR}/include/simde
  SYMBOLIC RESULT link_result)
if(link_result)
  file(COPY ${SIMDE_INCLUDE_DIR}/simde DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/include)
endif()
target_include_directories(motes_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)

target_sources(motes_core PRIVATE dispatch.c scalar.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  target_sources(motes_core PRIVATE avx2.c sse2.c)
  target_compile_definitions(motes_core PRIVATE MOTES_KERNELS_X86)
  set_source_files_properties(avx2.c TARGET_DIRECTORY motes_core PROPERTIES
    COMPILE_OPTIONS $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX2,-mavx2>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  target_sources(motes_core PRIVATE neon.c)
  target_compile_definitions(motes_core PRIVATE MOTES_KERNELS_NEON)
endif()

# The flags of every target in this project. All are private: none reaches a consumer.
function(motes_compile_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    # Link-time optimisation fuses multiplies and adds again in a caller built without our flags.
    INTERPROCEDURAL_OPTIMIZATION OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise)
    return()
  endif()
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto
    -Wall -Wextra -Wpedantic -Wshadow
    $<$<COMPILE_LANGUAGE:C>:-Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla>
    $<$<BOOL:${MOTES_WERROR}>:-Werror>)
  # These releases can drop a rounding to float; see src/base/rounding.h.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 14)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-tree-slp-vectorize>)
    target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:MOTES_HAS_ROUNDING_FLAGS>)
  endif()
endfunction()

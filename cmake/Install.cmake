include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/motes)

install(TARGETS motes EXPORT motesTargets)
install(EXPORT motesTargets NAMESPACE motes:: DESTINATION ${package_dir})
install(DIRECTORY include/motes TYPE INCLUDE PATTERN io EXCLUDE)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

if(MOTES_BUILD_TOOLS)
  install(TARGETS motes_cli)
  include(cmake/CommandFiles.cmake)
  # An export of its own, so that users of the core need none of the file libraries.
  install(TARGETS motes_io EXPORT motesIoTargets)
  install(EXPORT motesIoTargets NAMESPACE motes:: DESTINATION ${package_dir})
  install(DIRECTORY include/motes/io DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/motes)
  install(FILES cmake/FindLibYAML.cmake DESTINATION ${package_dir})

  # The prefix may be anywhere, and may move.
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    set(origin "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(motes_cli PROPERTIES INSTALL_RPATH ${origin}/${bin_to_lib})
    set_target_properties(motes_io PROPERTIES INSTALL_RPATH ${origin})
  endif()
endif()

# Whoever links the static library links the OpenMP runtime too. The package finds it again by
# name, because its folder changes with the compiler's version.
set(runtime_names "")
set(runtime_folders "")
if(MOTES_OPENMP_LIBRARIES AND NOT BUILD_SHARED_LIBS)
  set(runtime_names ${OpenMP_C_LIB_NAMES})
  list(TRANSFORM MOTES_OPENMP_LIBRARIES REPLACE "/[^/]*$" "" OUTPUT_VARIABLE runtime_folders)
endif()
configure_file(cmake/motesConfig.cmake.in motesConfig.cmake @ONLY)
# Source that asks for an earlier release still compiles, although its binary must be rebuilt.
write_basic_package_version_file(motesConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/motesConfig.cmake ${PROJECT_BINARY_DIR}/motesConfigVersion.cmake
  DESTINATION ${package_dir})

include(cmake/PkgConfig.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()

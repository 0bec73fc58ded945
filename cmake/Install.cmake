include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/motes)

install(TARGETS motes EXPORT motesTargets)
install(EXPORT motesTargets NAMESPACE motes:: DESTINATION ${package_dir})
install(DIRECTORY include/motes TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# Whoever links the static library links the OpenMP runtime too. The package finds it again by
# name, because its folder changes with the compiler's version.
set(runtime_names "")
set(runtime_folders "")
if(MOTES_OPENMP_LIBRARIES AND NOT BUILD_SHARED_LIBS)
  set(runtime_names ${OpenMP_C_LIB_NAMES})
  list(TRANSFORM MOTES_OPENMP_LIBRARIES REPLACE "/[^/]*$" "" OUTPUT_VARIABLE runtime_folders)
endif()
configure_file(cmake/motesConfig.cmake.in motesConfig.cmake @ONLY)
write_basic_package_version_file(motesConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/motesConfig.cmake ${PROJECT_BINARY_DIR}/motesConfigVersion.cmake
  DESTINATION ${package_dir})

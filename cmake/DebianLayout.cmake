# Run by cpack between staging the files and packing them.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

# Debian's zsh looks in site-functions only under /usr/local.
if(EXISTS ${share}/zsh/site-functions)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
if(EXISTS ${share}/doc/motes/LICENSE)
  file(COPY_FILE ${share}/doc/motes/LICENSE ${share}/doc/motes/copyright)
endif()

# What `cmake --install` installs, and how `cpack` packs it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bladerow)
set(data_folder ${CMAKE_INSTALL_DATADIR}/bladerow)
# Libraries from outside the system's folders, as on a cluster, must still be found after installing.
set_target_properties(bladerow bladerow_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/bladerow-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS bladerow)
install(TARGETS bladerow_shared EXPORT bladerow INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT bladerow NAMESPACE bladerow:: FILE bladerow-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/bladerow-config-version.cmake DESTINATION ${package_folder})
install(FILES src/driver/library/bladerow.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bladerow)
install(FILES docs/case.schema.json DESTINATION ${data_folder})
install(DIRECTORY cases DESTINATION ${data_folder})
install(FILES tools/package/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME bladerow)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs tools/package/licenses TYPE DOC)

if(BLADEROW_CUDA)
  set(CPACK_BLADEROW_BUILD ${PROJECT_BINARY_DIR})
  set(CPACK_INSTALL_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/all_cards.cmake)
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The bladerow project" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION "Takes blade coordinates and an operating point, builds the mesh and runs until
the answer has converged, on an NVIDIA GPU or on the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview, openmpi-bin, bash-completion")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)

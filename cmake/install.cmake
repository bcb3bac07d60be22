# Installation and packages. Every path is relative to the prefix, so a prefix can be moved.
option(PTOSIM_INSTALL "Install ptosim with the project" ${PROJECT_IS_TOP_LEVEL})
if(NOT PTOSIM_INSTALL)
    return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ptosim)

# The command looks for the headers in ../include, so those two folders are fixed.
install(TARGETS ptosim_command DESTINATION bin)
install(DIRECTORY include/ DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/include/ptosim/instructions.h DESTINATION include/ptosim)
install(TARGETS ptosim EXPORT ptosim INCLUDES DESTINATION include)
install(DIRECTORY docs/ TYPE DOC PATTERN ptosim.1 EXCLUDE)
install(FILES docs/ptosim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(EXPORT ptosim NAMESPACE ptosim:: FILE ptosim-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ptosim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ptosim-config-version.cmake DESTINATION ${package_folder})

set(way_to_prefix ${CMAKE_INSTALL_PREFIX})
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE library_folder)
cmake_path(RELATIVE_PATH way_to_prefix BASE_DIRECTORY ${library_folder}/pkgconfig)
configure_file(cmake/ptosim.pc.in ptosim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ptosim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The ptosim developers")
    set(CPACK_PACKAGE_DESCRIPTION
        "Runs tile kernels that are written in C, and host programs that use the ACL calls.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    # `ptosim run` compiles kernels.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler, libc6-dev")
    set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
        GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_PACKAGE_FILE_NAME ptosim-${PROJECT_VERSION})
    set(CPACK_VERBATIM_VARIABLES ON)
    string(REGEX REPLACE "[][.+*?^$()|\\]" "\\\\\\0" source_pattern ${PROJECT_SOURCE_DIR})
    string(REGEX REPLACE "[][.+*?^$()|\\]" "\\\\\\0" binary_pattern ${PROJECT_BINARY_DIR})
    set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(\\.git|build|build-[^/]*)(/|$)"
        "^${binary_pattern}(/|$)")
    include(CPack)
endif()

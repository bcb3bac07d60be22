# The slow checks run with `ctest -C slow -R install`.
list(JOIN instrumentation " " sample_flags)
function(add_install_check check)
    add_test(NAME install_${check} ${ARGN}
             COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check.sh ${check} ${PROJECT_BINARY_DIR})
    # Each installation writes the build folder's manifest.
    set_tests_properties(install_${check} PROPERTIES RESOURCE_LOCK installation ENVIRONMENT
        "CC=${CMAKE_C_COMPILER};CFLAGS=${sample_flags};CMAKE=${CMAKE_COMMAND}")
endfunction()

if(PTOSIM_INSTALL)
    add_install_check(command)
    add_install_check(find_package)
    add_install_check(pkg_config)
    if(NOT instrumentation)
        add_install_check(exports)
    endif()
    add_install_check(deb CONFIGURATIONS slow)
    add_install_check(fetch_content CONFIGURATIONS slow)
endif()

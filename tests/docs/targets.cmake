# In the examples, `cc` finds this build as it would find an installation.
set(example_cc "${CMAKE_C_COMPILER} '-I${PROJECT_BINARY_DIR}/include' '-L${PROJECT_BINARY_DIR}/lib'")
string(APPEND example_cc " '-Wl,-rpath,${PROJECT_BINARY_DIR}/lib'")
if(PTOSIM_SANITIZE)
    string(APPEND example_cc " -fsanitize=${PTOSIM_SANITIZE}")
endif()
target_compile_definitions(test_docs PRIVATE EXAMPLE_CC="${example_cc}")
add_dependencies(test_docs ptosim_command ptosim)

# Programs that use the shared library as users do. test_host runs them.
enable_language(CXX)
add_executable(example_overlap ${PROJECT_SOURCE_DIR}/docs/examples/overlap.c)
add_executable(program_in_cxx host/programs/in_cxx.cpp)
add_executable(program_with_mistakes host/programs/with_mistakes.c)
foreach(program example_overlap program_in_cxx program_with_mistakes)
    target_link_libraries(${program} PRIVATE ptosim::ptosim)
    target_compile_options(${program} PRIVATE -Wall -Wextra ${instrumentation}
                           $<$<BOOL:${PTOSIM_WERROR}>:-Werror>)
    target_link_options(${program} PRIVATE ${instrumentation})
    add_dependencies(test_host ${program})
endforeach()
target_compile_features(program_in_cxx PRIVATE cxx_std_20)

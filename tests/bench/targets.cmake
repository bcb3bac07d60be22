# The benchmarks, which scripts/bench runs. ctest runs the one section that asserts no time.
file(GLOB bench_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_executable(bench ${bench_sources})
target_link_libraries(bench PRIVATE test_support)
add_dependencies(bench ptosim_command)
if(NOT CMAKE_CROSSCOMPILING)
    set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/plain.c PROPERTIES
                                COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
endif()
add_test(NAME bench COMMAND bench levels)

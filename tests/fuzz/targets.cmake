# Each fuzz_*.c here is a libFuzzer program. docs/fuzzing.md says how to build and run them.
if(NOT PTOSIM_SANITIZE MATCHES "fuzzer-no-link")
    return()
endif()
file(GLOB fuzzers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fuzz_*.c)
add_custom_target(fuzzers)
foreach(source ${fuzzers})
    get_filename_component(fuzzer ${source} NAME_WE)
    add_executable(${fuzzer} EXCLUDE_FROM_ALL ${source} ${CMAKE_CURRENT_LIST_DIR}/input.c
                   ${PROJECT_SOURCE_DIR}/tests/support/calls.c)
    target_link_libraries(${fuzzer} PRIVATE ptosim_internals)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${fuzzer})
endforeach()

# Each folder of test_*.c files is one cmocka program; its other C files are its helpers.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Tests reach names that the shared library hides.
add_library(ptosim_internals STATIC ${library_objects} ${command_objects})
target_link_libraries(ptosim_internals PUBLIC ptosim_settings)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC ptosim_internals PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_support ptosim_instruction_list)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE test_support)
    # Plain references gain little from more, and take much longer to compile.
    target_compile_options(test_${folder} PRIVATE -O1)
    set_target_properties(test_${folder} PROPERTIES ENABLE_EXPORTS ON)
    add_test(NAME ${folder} COMMAND test_${folder})
    set_tests_properties(${folder} PROPERTIES TIMEOUT 600)
endforeach()

# A folder with more to build, such as the benchmarks, says so in a targets.cmake.
file(GLOB more_targets CONFIGURE_DEPENDS */targets.cmake)
foreach(targets ${more_targets})
    include(${targets})
endforeach()

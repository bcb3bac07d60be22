cmake_minimum_required(VERSION 3.21)
project(ptosim VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Simulator of a tile accelerator: values, cycles and faults in one run")

option(PTOSIM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(PTOSIM_WERROR "Treat warnings as errors" OFF)
option(PTOSIM_COVERAGE "Count executed lines for gcov" OFF)
set(PTOSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build tree has the shape of an installation, so the command finds its headers in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/settings.cmake)
include(cmake/generate.cmake)
include(cmake/levels.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS memory/*.c isa/*.c sim/*.c)
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS sim/cli/*.c sim/case/*.c sim/explain/*.c
     sim/report/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*/*.c)
file(GLOB device_files CONFIGURE_DEPENDS configs/*.yaml)
list(FILTER kernel_sources EXCLUDE REGEX "reference\\.c$")
list(REMOVE_ITEM library_sources "" ${command_sources})

# A trace names the library's kernels as they are named in the source tree, wherever that was.
set_source_files_properties(${kernel_sources} PROPERTIES
                            COMPILE_OPTIONS -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

ptosim_embed(library_sources device_files configs ${device_files})
ptosim_add_objects(library_objects ${library_sources} ${kernel_sources})

add_library(ptosim SHARED ${library_objects})
add_library(ptosim::ptosim ALIAS ptosim)
target_link_libraries(ptosim PRIVATE ptosim_settings)
target_include_directories(ptosim INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
set_target_properties(ptosim PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

include(cmake/command.cmake OPTIONAL)
include(cmake/install.cmake OPTIONAL)

if(PTOSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

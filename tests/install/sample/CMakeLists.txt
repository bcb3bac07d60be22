# A user's project. With PTOSIM_ARCHIVE it builds ptosim from that source archive.
cmake_minimum_required(VERSION 3.24)
project(sample C)

if(PTOSIM_ARCHIVE)
    include(FetchContent)
    FetchContent_Declare(ptosim URL ${PTOSIM_ARCHIVE})
    FetchContent_MakeAvailable(ptosim)
else()
    find_package(ptosim 0.1 REQUIRED)
endif()

add_executable(sample main.c scale.c)
target_link_libraries(sample PRIVATE ptosim::ptosim)

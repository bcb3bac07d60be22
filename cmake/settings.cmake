# The flags and libraries that all of ptosim's own code is built with.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(PTOSIM_DEPS REQUIRED IMPORTED_TARGET glib-2.0 yaml-0.1 jansson sleef libxxhash)

add_library(ptosim_settings INTERFACE)
target_include_directories(ptosim_settings INTERFACE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(ptosim_settings INTERFACE
    _GNU_SOURCE PTOSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptosim_settings INTERFACE
    PkgConfig::PTOSIM_DEPS Threads::Threads m ${CMAKE_DL_LIBS})

# Results are the same on every CPU only if the compiler fuses nothing by itself. Buffers hold
# elements of any type, so they are read through pointers of any type.
target_compile_options(ptosim_settings INTERFACE
    -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla
    -Wno-format-nonliteral -Wno-missing-field-initializers -Wno-psabi
    $<$<BOOL:${PTOSIM_WERROR}>:-Werror>)

# A project that fetches ptosim may have no build type, and still wants a fast simulator.
target_compile_options(ptosim_settings INTERFACE $<$<CONFIG:>:-O3>)

set(instrumentation "")
if(PTOSIM_SANITIZE)
    list(APPEND instrumentation -fsanitize=${PTOSIM_SANITIZE} -fno-sanitize-recover=all
         -fno-omit-frame-pointer)
endif()
if(PTOSIM_COVERAGE)
    list(APPEND instrumentation --coverage -fprofile-update=atomic)
endif()
target_compile_options(ptosim_settings INTERFACE ${instrumentation})
target_link_options(ptosim_settings INTERFACE ${instrumentation})

# A toolchain file for 64-bit Arm, with Debian's cross compiler. PTOSIM_SYSROOT is a folder of
# unpacked arm64 packages, such as scripts/aarch64 makes.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(PTOSIM_SYSROOT ${CMAKE_BINARY_DIR}/sysroot CACHE PATH "The root of the arm64 libraries")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PTOSIM_SYSROOT)
set(CMAKE_SYSROOT ${PTOSIM_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${PTOSIM_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR}
    ${PTOSIM_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${PTOSIM_SYSROOT}/usr/share/pkgconfig)

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${PTOSIM_SYSROOT})

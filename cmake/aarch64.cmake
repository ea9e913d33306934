# Cross-compiles for 64-bit Arm and runs the tests under qemu. Run tools/arm64-sysroot first.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

get_filename_component(sysroot ${CMAKE_CURRENT_LIST_DIR}/../build-aarch64/sysroot ABSOLUTE)
if(NOT EXISTS ${sysroot}/packages)
  message(FATAL_ERROR "The arm64 libraries are missing: run tools/arm64-sysroot")
endif()
set(CMAKE_FIND_ROOT_PATH ${sysroot})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${sysroot})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${sysroot}/usr/lib/aarch64-linux-gnu) # for GLib
# qemu finds the libraries in the sysroot.
set(CMAKE_SKIP_RPATH ON)

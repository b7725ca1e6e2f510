# Cross-compiles for 64-bit Arm, against the libraries that `./run test --arm` unpacks.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)

cmake_path(SET arm_root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.deps/aarch64")
set(CMAKE_FIND_ROOT_PATH "${arm_root}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${arm_root}/usr/lib/aarch64-linux-gnu/pkgconfig")

# Debian keeps OpenSSL's configuration headers apart, by architecture.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${arm_root}/usr/include/aarch64-linux-gnu")

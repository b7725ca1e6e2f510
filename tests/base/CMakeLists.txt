twinseal_add_test(base files_test.cpp values_test.cpp)

# files_test.cpp stands between the library and these calls, to play other file systems.
target_link_options(base_test PRIVATE
  LINKER:--wrap=fsync,--wrap=openat,--wrap=renameat2)

twinseal_add_test(threshold attempt_test.cpp ceremony_test.cpp committee.cpp faults.cpp
                  formats_test.cpp isolation_test.cpp one_use_test.cpp)

# faults.cpp stands between the library and these calls, to fail or die at each.
target_link_options(threshold_test PRIVATE
  LINKER:--wrap=write,--wrap=fsync,--wrap=linkat,--wrap=renameat2)

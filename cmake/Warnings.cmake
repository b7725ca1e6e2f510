add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wimplicit-fallthrough
                    -Wno-missing-field-initializers)
# Only for the compilers that we test with: another's new warnings should not stop a user's build.
if(TWINSEAL_WERROR
   AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 19)\\.")
  add_compile_options(-Werror)
endif()
# Clang blames the caller for what libstdc++ 12's own stable algorithms use. g++ reports real uses.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# In a joined source every file is an included one, which g++ takes for a header. And once it
# inlines across files, it takes the idle half of a std::expected for uninitialised.
if(CMAKE_UNITY_BUILD)
  add_compile_options(
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage;-Wno-maybe-uninitialized>")
endif()

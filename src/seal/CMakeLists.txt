add_subdirectory(age)
add_subdirectory(tls)

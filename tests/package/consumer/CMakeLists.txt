# A project that uses an installed twinseal. It knows one language, LANGUAGE, and builds SOURCES.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

set(PART core CACHE STRING "The library to link")
find_package(twinseal ${WANTED} REQUIRED)
add_executable(consumer ${SOURCES})
target_link_libraries(consumer PRIVATE twinseal::${PART})

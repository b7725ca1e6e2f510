# Defines the shared libraries: twinseal::core, for C and C++, and twinseal::settle, for C++.
include("${CMAKE_CURRENT_LIST_DIR}/twinseal-targets.cmake")

foreach(twinseal_component IN LISTS twinseal_FIND_COMPONENTS)
  if(twinseal_FIND_REQUIRED_${twinseal_component} AND NOT TARGET twinseal::${twinseal_component})
    set(twinseal_FOUND FALSE)
    set(twinseal_NOT_FOUND_MESSAGE "twinseal has no component named ${twinseal_component}")
  endif()
endforeach()

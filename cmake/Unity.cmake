# Under CMAKE_UNITY_BUILD, compiles each folder of a target's sources as one file, so that the
# headers are read once. That is what lets CI afford its several builds, and clang-tidy.
function(twinseal_join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    # A kernel file includes itself once for each instruction set.
    if(NOT folder STREQUAL kernels)
      # Clang's analyser looks into included sources only under this name.
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
                                  PROPERTIES UNITY_GROUP UnifiedSource_${folder})
    endif()
  endforeach()
endfunction()

# No static library is installed: whoever linked it would need this very OpenSSL, and the other
# dependencies' development files too.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(TWINSEAL_INSTALL_ZSHDIR "${CMAKE_INSTALL_DATADIR}/zsh/site-functions"
    CACHE STRING "Where zsh's completion function is installed")
set(TWINSEAL_INSTALL_UNITDIR lib/systemd/system CACHE STRING "Where the node's unit is installed")
# GNUInstallDirs would name the folder after a parent project.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_DOCDIR "${CMAKE_INSTALL_DATAROOTDIR}/doc/twinseal")
endif()

set(libraries twinseal_shared)
if(TWINSEAL_BUILD_SETTLE)
  list(APPEND libraries twinseal_settle_shared)
else()
  set(unbuilt_headers REGEX [[/settle(\.hpp)?$]] EXCLUDE)
endif()

# Installs everything into the CMAKE_INSTALL_* folders, as a component. Further arguments go to each
# install().
function(twinseal_install component)
  set(as COMPONENT ${component} ${ARGN})
  set(generated "${PROJECT_BINARY_DIR}/packaging/${component}")

  install(TARGETS ${libraries} EXPORT ${component}
          LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" ${as}
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" ${as} ${unbuilt_headers})

  set(package "${CMAKE_INSTALL_LIBDIR}/cmake/twinseal")
  write_basic_package_version_file("${generated}/twinseal-config-version.cmake"
                                   COMPATIBILITY SameMajorVersion)
  install(EXPORT ${component} NAMESPACE twinseal:: FILE twinseal-targets.cmake
          DESTINATION "${package}" ${as})
  install(FILES packaging/twinseal-config.cmake "${generated}/twinseal-config-version.cmake"
          DESTINATION "${package}" ${as})

  # The prefix is found from where the file is, so that it can be moved.
  set(pkgconfig "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  cmake_path(APPEND CMAKE_INSTALL_PREFIX "${pkgconfig}" OUTPUT_VARIABLE full_pkgconfig)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY "${full_pkgconfig}"
             OUTPUT_VARIABLE pc_prefix)
  set(pc_includedir [[${prefix}]])
  cmake_path(APPEND pc_includedir "${CMAKE_INSTALL_INCLUDEDIR}")
  foreach(library IN LISTS libraries)
    get_target_property(name ${library} OUTPUT_NAME)
    configure_file(packaging/${name}.pc.in "${generated}/${name}.pc" @ONLY)
    install(FILES "${generated}/${name}.pc" DESTINATION "${pkgconfig}" ${as})
  endforeach()

  install(FILES LICENSE README.md packaging/copyright DESTINATION "${CMAKE_INSTALL_DOCDIR}" ${as})
  install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" ${as})

  if(TARGET twinseal_command)
    install(TARGETS twinseal_command RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}" ${as})
    # The unit needs the command's whole path, and the prefix may be chosen only when installing.
    # Installations may run at once, so each writes a draft of its own.
    install(CODE "set(bindir [[${CMAKE_INSTALL_BINDIR}]])
                  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
                  cmake_path(ABSOLUTE_PATH bindir BASE_DIRECTORY \"\${prefix}/\" NORMALIZE)
                  set(unitdir [[${TWINSEAL_INSTALL_UNITDIR}]])
                  cmake_path(ABSOLUTE_PATH unitdir BASE_DIRECTORY \"\${prefix}/\" NORMALIZE)
                  string(RANDOM LENGTH 16 draft)
                  string(PREPEND draft [[${generated}/unit-]])
                  configure_file([[${PROJECT_SOURCE_DIR}/packaging/twinseal-node.service.in]]
                                 \"\${draft}\" @ONLY)
                  file(INSTALL DESTINATION \"\${unitdir}\" TYPE FILE RENAME twinseal-node.service
                       FILES \"\${draft}\")
                  file(REMOVE \"\${draft}\")" ${as})
  endif()
  if(TARGET twinseal_manual)
    set(manual "${PROJECT_BINARY_DIR}/cli")
    install(FILES "${manual}/twinseal.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" ${as})
    install(FILES "${manual}/twinseal.bash" RENAME twinseal
            DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" ${as})
    install(FILES "${manual}/_twinseal" DESTINATION "${TWINSEAL_INSTALL_ZSHDIR}" ${as})
  endif()
endfunction()

twinseal_install(twinseal)

# The same in Debian's folders, so that packaging/deb.sh need not configure the build again.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_LIBRARY_ARCHITECTURE)
  block()
    set(CMAKE_INSTALL_BINDIR bin)
    set(CMAKE_INSTALL_LIBDIR lib/${CMAKE_LIBRARY_ARCHITECTURE})
    set(CMAKE_INSTALL_INCLUDEDIR include)
    set(CMAKE_INSTALL_DATADIR share)
    set(CMAKE_INSTALL_DOCDIR share/doc/twinseal)
    set(CMAKE_INSTALL_MANDIR share/man)
    set(TWINSEAL_INSTALL_ZSHDIR share/zsh/vendor-completions)
    set(TWINSEAL_INSTALL_UNITDIR lib/systemd/system)
    twinseal_install(debian EXCLUDE_FROM_ALL)
  endblock()
endif()

find_package(CLI11 REQUIRED)

# All of the command but its `main`.
add_library(
  twinseal_command_objects OBJECT
  approval.cpp
  arguments.cpp
  batch_reader.cpp
  console.cpp
  description.cpp
  failure.cpp
  flags.cpp
  input.cpp
  key_logs.cpp
  new_files.cpp
  output.cpp
  passphrase.cpp
  pipeline.cpp
  prepared.cpp
  report.cpp
  settings.cpp
  shared_flags.cpp
  stream.cpp
  verdicts.cpp
  commands/attach.cpp
  commands/audit.cpp
  commands/audit_output.cpp
  commands/canon.cpp
  commands/claim.cpp
  commands/claim_subject.cpp
  commands/declarations.cpp
  commands/inspect.cpp
  commands/keygen.cpp
  commands/keylog/change.cpp
  commands/keylog/declarations.cpp
  commands/keylog/publish.cpp
  commands/keylog/read.cpp
  commands/prepare.cpp
  commands/pubkey.cpp
  commands/receipt/content.cpp
  commands/receipt/convert.cpp
  commands/receipt/declarations.cpp
  commands/receipt/delivery.cpp
  commands/receipt/extract.cpp
  commands/receipt/inspect.cpp
  commands/receipt/issue.cpp
  commands/receipt/objects.cpp
  commands/receipt/receipt_report.cpp
  commands/receipt/shared.cpp
  commands/receipt/stop_request.cpp
  commands/receipt/verify.cpp
  commands/sign.cpp
  commands/sign_file.cpp
  commands/sign_prepared.cpp
  commands/trust.cpp
  commands/verify.cpp
  commands/verify_claims.cpp
  commands/verify_file.cpp
  commands/verify_records.cpp)
foreach(family age authority ledger seal threshold tls wallet)
  add_subdirectory(commands/${family})
endforeach()
target_include_directories(twinseal_command_objects PUBLIC .)
target_link_libraries(twinseal_command_objects PUBLIC twinseal_settle CLI11::CLI11 fmt::fmt
                                                      Threads::Threads)
twinseal_join_by_folder(twinseal_command_objects)

# It holds the static library, so that it runs wherever it is copied.
add_executable(twinseal_command main.cpp)
set_target_properties(twinseal_command PROPERTIES OUTPUT_NAME twinseal
                                                  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(twinseal_command PRIVATE twinseal_command_objects)
twinseal_link_for_shipping(twinseal_command)

# The manual page and the completions are written by a program that has the command's declarations.
if(NOT TWINSEAL_INSTALL OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
  return()
endif()
add_executable(twinseal_write_manual manual/bash.cpp manual/main.cpp manual/man_page.cpp
                                     manual/manual.cpp manual/zsh.cpp)
target_link_libraries(twinseal_write_manual PRIVATE twinseal_command_objects)
twinseal_join_by_folder(twinseal_write_manual)

set(manual twinseal.1 twinseal.bash _twinseal)
add_custom_command(OUTPUT ${manual} COMMAND twinseal_write_manual DEPENDS twinseal_write_manual)
add_custom_target(twinseal_manual ALL DEPENDS ${manual})

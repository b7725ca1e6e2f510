find_package(CLI11 REQUIRED)

add_executable(
  twinseal_command
  arguments.cpp
  batch_reader.cpp
  console.cpp
  description.cpp
  failure.cpp
  flags.cpp
  input.cpp
  key_logs.cpp
  main.cpp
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
set_target_properties(twinseal_command PROPERTIES OUTPUT_NAME twinseal
                                                  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(twinseal_command PRIVATE .)
target_link_libraries(twinseal_command PRIVATE twinseal::core CLI11::CLI11 fmt::fmt Threads::Threads)
# Binding a symbol at its first call would save the vector registers, and any secret, on the stack.
target_link_options(twinseal_command PRIVATE LINKER:-z,now)
twinseal_join_by_folder(twinseal_command)

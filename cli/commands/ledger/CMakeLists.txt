target_sources(twinseal_command_objects PRIVATE
  checkpoint.cpp
  declarations.cpp
  describe.cpp
  draft.cpp
  files.cpp
  genesis.cpp
  ledger_flags.cpp
  link.cpp
  node.cpp
  read.cpp
  receipts.cpp
  replay.cpp
  sign.cpp
  submit.cpp
  typed.cpp)

target_sources(twinseal_settle_objects PRIVATE
  admission.cpp
  binary.cpp
  checkpoint.cpp
  forms.cpp
  genesis.cpp
  governance.cpp
  machine.cpp
  notes.cpp
  payments.cpp
  proof_checker.cpp
  receipt.cpp
  reservations.cpp
  rosters.cpp
  shapes.cpp
  state.cpp
  transaction.cpp)

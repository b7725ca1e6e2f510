target_sources(twinseal_command_objects PRIVATE
  declarations.cpp
  describe.cpp
  disclosure.cpp
  drafts.cpp
  exchange.cpp
  folder.cpp
  keys.cpp
  open_wallet.cpp
  orders.cpp
  payments.cpp
  sender.cpp
  setup.cpp
  typed.cpp
  views.cpp)

target_sources(twinseal_settle_objects PRIVATE
  actions.cpp
  bundle.cpp
  circuit/builder.cpp
  circuit/fill.cpp
  circuit/gadgets.cpp
  circuit/relation.cpp
  circuit/sha512_template.cpp
  circuit/transfer.cpp
  hashes.cpp
  proofs.cpp
  tree.cpp)

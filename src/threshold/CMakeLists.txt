target_sources(twinseal_settle_objects PRIVATE
  attempt.cpp
  ceremony.cpp
  contributor.cpp
  dealing.cpp
  exchange.cpp
  files.cpp
  frost.cpp
  group.cpp
  hashing.cpp
  holdings.cpp
  kernels/slot_kernels.cpp
  lattice.cpp
  masks.cpp
  message.cpp
  packets.cpp
  parameters.cpp
  party.cpp
  plan.cpp
  proposal.cpp
  responses.cpp
  share.cpp
  signer.cpp
  slots.cpp
  state.cpp
  turn.cpp
  vault.cpp)

# Whatever flags the build has: regrouping sums would zero half of each mask, fusing them would make
# masks differ between instruction sets, and setting errno would branch on a secret.
set_property(SOURCE kernels/slot_kernels.cpp TARGET_DIRECTORY twinseal_settle_objects
             PROPERTY COMPILE_OPTIONS -fno-fast-math -fno-unsafe-math-optimizations
                                      -ffp-contract=off -fno-math-errno)

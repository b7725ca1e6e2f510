// The two relations in plain C++, and scenes that may or may not satisfy them.
#pragma once

#include "note/scenes.hpp"

namespace twinseal::settle::notes::model {

__extension__ using Wide = unsigned __int128;

bool holds(const TransferScene& scene);
bool holds(const FillScene& scene);

// Moves its numbers to their borders, mostly in step. Then it may change one field of the witness
// or of the action.
void mutate(TransferScene& scene, Random& random);
void mutate(FillScene& scene, Random& random);

}  // namespace twinseal::settle::notes::model

// Private notes, which are EXPERIMENTAL: settlement with hidden amounts, assets and owners. Read
// docs/notes.md for the caveats before you rely on them.
#pragma once

#include <twinseal/settle/notes/bundle.hpp>
#include <twinseal/settle/notes/keys.hpp>
#include <twinseal/settle/notes/wallet.hpp>

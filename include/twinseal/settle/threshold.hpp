// Threshold signing, which is EXPERIMENTAL: t of n parties make one ordinary hybrid signature, and
// nobody ever holds the key. Read docs/threshold.md for its limits before you rely on it.
#pragma once

#include <twinseal/settle/threshold/exchange.hpp>
#include <twinseal/settle/threshold/group.hpp>
#include <twinseal/settle/threshold/party.hpp>

// The settlement ledger.
#pragma once

#include <twinseal/settle/ledger/audit.hpp>
#include <twinseal/settle/ledger/block.hpp>
#include <twinseal/settle/ledger/checkpoint.hpp>
#include <twinseal/settle/ledger/client.hpp>
#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/settle/ledger/genesis.hpp>
#include <twinseal/settle/ledger/node.hpp>
#include <twinseal/settle/ledger/notes.hpp>
#include <twinseal/settle/ledger/transaction.hpp>
#include <twinseal/settle/ledger/views.hpp>

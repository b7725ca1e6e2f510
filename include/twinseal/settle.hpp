// All of twinseal::settle.
#pragma once

#include <twinseal/settle/age.hpp>
#include <twinseal/settle/commitment.hpp>
#include <twinseal/settle/decode.hpp>
#include <twinseal/settle/deployment.hpp>
#include <twinseal/settle/envelope.hpp>
#include <twinseal/settle/instruction.hpp>
#include <twinseal/settle/key_record.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/ledger.hpp>
#include <twinseal/settle/notes.hpp>
#include <twinseal/settle/quorum.hpp>
#include <twinseal/settle/registry.hpp>
#include <twinseal/settle/sealing.hpp>
#include <twinseal/settle/signature.hpp>
#include <twinseal/settle/store.hpp>
#include <twinseal/settle/suite.hpp>
#include <twinseal/settle/threshold.hpp>
#include <twinseal/settle/tls.hpp>
#include <twinseal/settle/tls_certificate.hpp>

// The whole library. Its own state may be gone by the time that an `atexit` handler runs, or the
// destructor of a static or thread-local object, so do not call it from those.
#pragma once

#include <twinseal/audit.hpp>
#include <twinseal/bytes.hpp>
#include <twinseal/claim.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/file_signature.hpp>
#include <twinseal/files.hpp>
#include <twinseal/growing_file.hpp>
#include <twinseal/json.hpp>
#include <twinseal/key_log.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/ml_dsa.hpp>
#include <twinseal/receipt.hpp>
#include <twinseal/receipt_issue.hpp>
#include <twinseal/receipt_log.hpp>
#include <twinseal/receipt_state.hpp>
#include <twinseal/record.hpp>
#include <twinseal/result.hpp>
#include <twinseal/runtime.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/text.hpp>
#include <twinseal/time.hpp>
#include <twinseal/trust.hpp>
#include <twinseal/trust_store.hpp>
#include <twinseal/verifier.hpp>

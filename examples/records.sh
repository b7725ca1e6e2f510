#!/usr/bin/env bash
# Signs JSON records, and verifies them against the keys that are trusted.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

step "Two signers"
twinseal keygen -o alice
twinseal keygen -o bob

step "One document, in a domain of its own: its signature holds nowhere else"
echo '{"invoice": 1042, "total": "1250.00", "currency": "EUR"}' >invoice.json
twinseal sign -k alice.key --domain invoice -o invoice.signed.json invoice.json
twinseal verify -p alice.pub --domain invoice --extract invoice.signed.json
expect 1 twinseal verify -p alice.pub --domain refund invoice.signed.json

step "A stream, to which both add"
printf '{"sensor": "dock-3", "celsius": %s}\n' 4.1 4.3 |
  twinseal sign -k alice.key --lines >readings.jsonl
echo '{"sensor": "dock-7", "celsius": 3.8}' | twinseal sign -k bob.key --lines >>readings.jsonl
twinseal verify -p alice.pub -p bob.pub --require-hybrid --json readings.jsonl

step "Without bob's key, his record is unconfirmed"
expect 3 twinseal verify -p alice.pub readings.jsonl

#!/usr/bin/env bash
# Signs an audit log and verifies it, then alters one record and shows it refused.
# shellcheck source-path=SCRIPTDIR
examples=$(realpath -- "$(dirname "${BASH_SOURCE[0]}")")
source "$examples/common.sh"

step "Make a key: Ed25519 and ML-DSA-65 together"
twinseal keygen -o payments

step "Sign each record of an audit log, which begins"
cp "$examples/audit.jsonl" .
head -n 3 audit.jsonl
twinseal sign -k payments.key -o signed.jsonl audit.jsonl

step "A signed record is still JSON (its long values are cut short here)"
sed -En '3s/([0-9a-f]{16})[0-9a-f]{48,}/\1.../gp' signed.jsonl

step "Anyone who has the public key can verify the log"
twinseal verify -p payments.pub --require-hybrid signed.jsonl | tee verdicts.txt
grep -q '^12 records: 12 accepted' verdicts.txt

step "Someone changes the amount on line 5 from 18400.00 to 98400.00"
sed '5s/"18400.00"/"98400.00"/' signed.jsonl >altered.jsonl
expect 1 twinseal verify -p payments.pub --require-hybrid altered.jsonl | tee verdicts.txt
grep -q '^altered.jsonl:5: refused: bad_signature' verdicts.txt
grep -q '^12 records: 11 accepted, 1 refused' verdicts.txt

step "The altered record was refused, and the other 11 still verify. The files are in $PWD"

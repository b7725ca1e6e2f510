#!/usr/bin/env bash
# Signs with a key that stays offline. The folder vault stands for the offline machine.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

step "Offline: make the key, and carry its public half out"
mkdir vault
twinseal keygen -o vault/treasury
cp vault/treasury.pub .

step "Online: prepare a record and a file signature"
echo '{"pay": "Example Freight Ltd", "amount": "48000.00", "currency": "EUR"}' >payment.json
seq 1000 >ledger.csv
twinseal prepare -p treasury.pub --domain payment -o vault/payment.msg payment.json
twinseal prepare -p treasury.pub --file -o vault/ledger.msg ledger.csv

step "Offline: sign each message"
twinseal sign-prepared -k vault/treasury.key -o payment.msg.sig vault/payment.msg
twinseal sign-prepared -k vault/treasury.key -o ledger.msg.sig vault/ledger.msg

step "Online: attach each signature, which verifies it first"
twinseal attach --sig payment.msg.sig -o payment.signed.json vault/payment.msg
twinseal attach --sig ledger.msg.sig -o ledger.csv.sig vault/ledger.msg

step "Anyone verifies them as usual"
twinseal verify -p treasury.pub --domain payment payment.signed.json
twinseal verify-file -p treasury.pub ledger.csv

#!/usr/bin/env bash
# Founds a ledger with one validator, and settles a bond against cash on it. Leaves genesis.json and
# receipt.json, which are all that it takes to verify the trade.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export TWINSEAL_GENESIS=genesis.json
scope=(--network test-network --deployment venue-a)
governance=(-k governor.key --as @governance/governor --submit)
bank=(-k bank.key --as bank/bank-1 --submit)

step "Everyone makes a key. The genesis needs only public halves"
for name in validator governor bank alice bob; do twinseal keygen -o "$name"; done
twinseal ledger genesis "${scope[@]}" --mode on --validator validator.pub --governor governor.pub \
  -o genesis.json

step "The node starts, on any free port"
start_lone_node

step "Governance enrols three participants, and lets the bank issue two assets"
for name in bank alice bob; do
  twinseal registry request -k "$name.key" "${scope[@]}" --participant "$name" --name "$name-1" \
    -o "$name-1.json"
  twinseal ledger enrol "$name-1.json" "${governance[@]}"
done
twinseal ledger register-asset --asset BOND --decimals 0 "${governance[@]}"
twinseal ledger register-asset --asset EUR --decimals 2 "${governance[@]}"
twinseal ledger add-issuer --asset BOND --issuer bank "${governance[@]}"
twinseal ledger add-issuer --asset EUR --issuer bank "${governance[@]}"

step "Alice gets 10 bonds, and Bob 1,000.00 euros, which are counted in cents"
twinseal ledger issue --issuer bank --to alice --asset BOND --amount 10 "${bank[@]}"
twinseal ledger issue --issuer bank --to bob --asset EUR --amount 100000 "${bank[@]}"

step "Alice sells 7 bonds to Bob for 703.50. Her signature alone moves nothing"
twinseal ledger dvp --seller alice --buyer bob --asset BOND --quantity 7 --cash EUR \
  --payment 70350 --reference trade-17 -o trade.json
twinseal ledger sign -k alice.key --as alice/alice-1 trade.json
expect 1 twinseal ledger submit trade.json

step "With Bob's, both legs settle at once"
twinseal ledger sign -k bob.key --as bob/bob-1 trade.json
twinseal ledger submit -o receipt.json trade.json
twinseal ledger balance alice
twinseal ledger balance bob

step "An auditor replays the chain"
twinseal ledger audit

step "The node stops. The receipt needs only the genesis, and fails if a value is altered"
trap - EXIT
kill "$node"
wait "$node"
twinseal ledger verify-receipt --genesis genesis.json receipt.json
sed 's/70350/70351/g' receipt.json | expect 1 twinseal ledger verify-receipt --genesis genesis.json

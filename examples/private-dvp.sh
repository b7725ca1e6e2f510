#!/usr/bin/env bash
# Settles a bond against cash in private notes, which are experimental, and recovers a lost wallet.
# Leaves genesis.json, the submitted transaction as dvp.tx, and its receipt.json.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/private-ledger.sh"

step "Alice keeps a copy of her secret"
twinseal wallet backup -w alice -o alice.secret

step "The bank issues bonds to Alice and cash to Bob. The amounts are public, and the holders not"
issue alice BOND 10000
issue bob EUR 2000000000

step "Alice offers 7,919 bonds for 12,345,678.91 euros, which are counted in cents"
twinseal wallet offer -w alice --give BOND=7919 --to bob.address --get EUR=1234567891 -o offer.json

step "Bob states the deal too, and his wallet refuses an offer that gives him less"
accept=(wallet accept -w bob --give EUR=1234567891 --to alice.address -o answer.json offer.json)
expect 1 twinseal "${accept[@]}" --get BOND=7920
twinseal "${accept[@]}" --get BOND=7919

step "His proof alone moves nothing. With Alice's, both legs settle at once"
expect 1 twinseal ledger submit answer.json
twinseal wallet complete -w alice --sent dvp.tx --receipt receipt.json answer.json
holds alice "BOND: 2081 available, 0 reserved" "EUR: 1234567891 available, 0 reserved"
holds bob "BOND: 7919 available, 0 reserved" "EUR: 765432109 available, 0 reserved"

step "Alice loses her wallet, and gets it back from her secret and the ledger"
history=$(twinseal wallet history -w alice)
echo "\$ rm -r alice" >&2
rm -r alice
twinseal wallet recover -w alice alice.secret
holds alice "BOND: 2081 available, 0 reserved" "EUR: 1234567891 available, 0 reserved"
twinseal wallet history -w alice | diff - <(echo "$history")
echo "$history"

step "Anyone can verify the receipt, which names no asset, amount or owner"
twinseal ledger verify-receipt --genesis genesis.json receipt.json

#!/usr/bin/env bash
# Seals a short message to one recipient, and commits to a value that is revealed later.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

twinseal keygen -o alice
twinseal keygen --suite X25519MlKem768 -o bob
echo "deliver 250 units to account 7" >note.txt
terms=(--purpose NoteOpening --context-text trade-17)

step "Anyone can seal to Bob, in the form that zkFMI reads"
twinseal seal --to bob.pub "${terms[@]}" -o envelope.json note.txt
twinseal open -k bob.key "${terms[@]}" -o opened.txt envelope.json
cmp note.txt opened.txt

step "It opens for its own trade alone"
expect 1 twinseal open -k bob.key --purpose NoteOpening --context-text trade-18 envelope.json

step "Alice can also hide the length, and sign"
twinseal seal --to bob.pub "${terms[@]}" --pad -k alice.key -o signed.json note.txt
twinseal open -k bob.key "${terms[@]}" --pad --from alice.pub signed.json

step "A commitment fixes a bid without showing it"
twinseal deployment create --id venue --mode on -o venue.json
scope=(--deployment venue.json --context-text auction-9)
echo 15722 | twinseal commitment create "${scope[@]}" -o bid
twinseal commitment verify "${scope[@]}" --commitment bid.commitment -o - bid.opening

step "No other bid opens it"
echo 15000 | twinseal commitment create "${scope[@]}" -o lower
expect 1 twinseal commitment verify "${scope[@]}" --commitment bid.commitment lower.opening

# What the examples of private notes start with: a ledger that admits them, on a node that runs
# until the example ends, where the bank may issue BOND and EUR.
# shellcheck shell=bash source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export TWINSEAL_GENESIS=genesis.json
scope=(--network test-network --deployment venue-a)
governance=(-k governor.key --as @governance/governor --submit)

step "A ledger is founded with private notes, which are experimental"
for name in validator governor bank; do twinseal keygen -o "$name"; done
twinseal ledger genesis "${scope[@]}" --mode on --validator validator.pub --governor governor.pub \
  --notes -o genesis.json

start_lone_node

step "Governance enrols the bank, and lets it issue two assets. Holders need no enrolment"
twinseal registry request -k bank.key "${scope[@]}" --participant bank --name bank-1 -o bank-1.json
twinseal ledger enrol bank-1.json "${governance[@]}"
twinseal ledger register-asset --asset BOND --decimals 0 "${governance[@]}"
twinseal ledger register-asset --asset EUR --decimals 2 "${governance[@]}"
twinseal ledger add-issuer --asset BOND --issuer bank "${governance[@]}"
twinseal ledger add-issuer --asset EUR --issuer bank "${governance[@]}"

step "The bank, Alice and Bob each make a wallet, and write its address"
for name in bank alice bob; do
  twinseal wallet create -w "$name"
  twinseal wallet address -w "$name" -o "$name.address"
done

# issue NAME ASSET AMOUNT
issue() {
  twinseal wallet issue -w bank --issuer bank --to "$1.address" --asset "$2" --amount "$3" \
    -k bank.key --as bank/bank-1
}

# holds NAME LINE...: shows a wallet's balance, and ends the example unless it is those lines.
holds() {
  local balance
  balance=$(twinseal wallet balance -w "$1")
  echo "$balance"
  diff <(printf '  %s\n' "${@:2}") <(tail -n +2 <<<"$balance")
}

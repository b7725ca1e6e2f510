#!/usr/bin/env bash
# Seven parties make a key that none of them holds, and three sign a record with it. Experimental.
# Each party's folder stands for its own machine, and "making" and "signing-1" for a USB stick that
# goes round. Leaves group.pub and record.json, which verify as any others do.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

members=(ann bo cy di ed flo gus)
signers=(ann di gus)

# turns COMMAND EXCHANGE ID PARTY...: the parties take turns until all are done. Without --approve,
# each would be asked at its terminal.
turns() {
  local waiting=("${@:4}") party state
  while ((${#waiting[@]} > 0)); do
    party=${waiting[0]}
    waiting=("${waiting[@]:1}")
    state=$(twinseal threshold "$1" --party "$party" --approve "$3" --json "$2")
    [[ $state == *'"done":true'* ]] || waiting+=("$party")
  done
}

step "Each member makes a party, and hands over its card"
for name in "${members[@]}"; do
  twinseal threshold init --party "$name" --name "$name"
  cp "$name/member.card" "$name.card"
done

step "Anyone writes the plan, and all seven hold the ceremony"
id=$(twinseal threshold plan -t 3 -o making "${members[@]/%/.card}")
turns ceremony making "$id" "${members[@]}"
twinseal threshold export -o group making

step "Anyone prepares a record for the group's key"
echo '{"resolution": 17, "decided": "to open the venue on 1 March"}' >resolution.json
twinseal prepare -p group.pub -o resolution.msg resolution.json

# By chance, one attempt in a hundred gives no signature.
for attempt in signing-{1..5}; do
  step "Three members see it, and sign"
  id=$(twinseal threshold propose --group group.group --signers "$(IFS=, && echo "${signers[*]}")" \
    -o "$attempt" resolution.msg)
  expect 3 twinseal threshold combine "$attempt"
  turns sign "$attempt" "$id" "${signers[@]}"
  outcome=$(twinseal threshold status --json "$attempt" || true)
  [[ $outcome == *'"outcome":"no_signature"'* ]] || break
done

step "Anyone combines their messages, and the record verifies as usual"
twinseal threshold combine -o record.json "$attempt"
twinseal verify -p group.pub record.json

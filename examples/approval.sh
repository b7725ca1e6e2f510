#!/usr/bin/env bash
# Three of seven members approve a settlement instruction, in zkFMI's forms. Each member's folder
# stands for its own machine. For the hybrid certificate, which is the default, see certificate.sh.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

scope=(--network test-network --deployment venue-a --contract dvp)
ballot=(--policy policy.json --message message.bin)

step "Each member makes a key, and hands over its public half"
for n in {1..7}; do
  mkdir "member-$n"
  twinseal keygen --suite MlDsa65 -o "member-$n/operator-$n"
done

step "The venue fixes the policy. zkFMI's has the hash of a classical committee, here a made-up one"
classical=$(echo "the classical committee's public keys" | sha256sum | cut -d ' ' -f 1)
twinseal quorum policy --zkfmi --classical-binding "$classical" --threshold 3 \
  --context test-network/venue-a/dvp -o policy.json member-*/operator-*.pub

step "It writes the instruction"
echo '{"seller": "alice", "buyer": "bob", "security": "BOND-2031", "units": 7, "price": 15722}' \
  >trade.json
twinseal instruction create "${scope[@]}" --suite MlDsa65 --object trade-17 --sequence 1 \
  --expires +1d --body trade.json -o message.bin

step "Three members see it, and sign. Without --yes, each would be asked"
for n in 1 4 7; do
  twinseal quorum sign "${ballot[@]}" "${scope[@]}" --body trade.json --yes \
    -k "member-$n/operator-$n.key" -o "member-$n/share.bin"
done

step "Two shares are too few"
expect 1 twinseal quorum assemble "${ballot[@]}" -o approval.bin member-{1,4}/share.bin

step "Three make an approval"
twinseal quorum assemble "${ballot[@]}" -o approval.bin member-*/share.bin
twinseal quorum verify "${ballot[@]}" "${scope[@]}" --body trade.json approval.bin

step "Next week it authorises nothing, but still shows what was approved"
expect 1 twinseal quorum verify "${ballot[@]}" "${scope[@]}" --at +7d approval.bin
twinseal quorum verify "${ballot[@]}" --archived approval.bin >/dev/null

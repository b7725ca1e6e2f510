#!/usr/bin/env bash
# A venue keeps its participants' keys in a registry. A trader signs an instruction, two of three
# operators certify it, and it is accepted once.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

venue=(--network test-network --deployment venue-a)
ballot=(--policy policy.json --message signed.json)
check=(--registry keys.db --contract dvp)

step "The venue starts a registry, which admits only post-quantum keys"
twinseal keygen -o admin
twinseal registry init keys.db "${venue[@]}" --mode on --admin admin.pub

step "Each participant proves that it holds its key, and the administrator enrols it"
for name in trader north east west; do
  twinseal keygen -o "$name"
  twinseal registry request -k "$name.key" "${venue[@]}" --participant "$name" --name "$name-1" \
    -o "$name-1.json"
  twinseal registry enrol keys.db "$name-1.json" -k admin.key
done
twinseal quorum policy --threshold 2 --context venue-a/dvp --registry keys.db -o policy.json \
  north-1 east-1 west-1
twinseal registry archive keys.db policy.json -k admin.key

step "The trader signs an instruction"
echo '{"buy": "BOND-2031", "units": 7, "limit": 15722}' >trade.json
twinseal instruction sign -k trader.key --key-id venue-a/trader-1 "${venue[@]}" --contract dvp \
  --sequence 1 --expires +15m --body trade.json -o signed.json
twinseal instruction verify "${check[@]}" signed.json

step "Two operators certify it. The certificate is good for one use"
for name in north west; do
  twinseal quorum sign "${ballot[@]}" --yes -k "$name.key" -o "$name.share"
done
twinseal quorum assemble "${ballot[@]}" -o certificate.bin north.share west.share
twinseal quorum verify "${ballot[@]}" "${check[@]}" --once certificate.bin
expect 1 twinseal quorum verify "${ballot[@]}" "${check[@]}" --once certificate.bin

step "The trader rotates its key, and the old one signs nothing more"
twinseal keygen -o trader-next
twinseal registry successor --old-record trader-1.json --old-key trader.key -k trader-next.key \
  --deployment venue-a --name trader-2 -o trader-2.json
twinseal registry rotate keys.db trader-2.json -k admin.key
expect 1 twinseal instruction verify "${check[@]}" signed.json

step "A revocation reaches the committee, and the archive still shows what it approved"
twinseal registry revoke keys.db west-1 -k admin.key
expect 1 twinseal quorum verify "${ballot[@]}" "${check[@]}" certificate.bin
twinseal quorum verify --archived --registry keys.db --message signed.json certificate.bin >/dev/null
twinseal registry list keys.db

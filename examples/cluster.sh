#!/usr/bin/env bash
# Runs five validators and three members of etcd on loopback, and settles a bond against cash while
# one validator is down. Leaves genesis.json and receipt.json. etcd is the program that ETCD names,
# or else the one that set-up unpacks beside the command, or else the one on the PATH.
# shellcheck source-path=SCRIPTDIR
start=$PWD
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

etcd=${program%/*}/etcd/usr/bin/etcd
[[ -x $etcd ]] || etcd=etcd
etcd=$(cd -- "$start" && realpath -- "$(type -P -- "${ETCD:-$etcd}")" 2>/dev/null) || {
  echo "$0: cannot find ${ETCD:-etcd}; set ETCD to its path" >&2
  exit 2
}

export TWINSEAL_GENESIS=genesis.json
scope=(--network test-network --deployment venue-a)
governance=(-k governor.key --as @governance/governor --submit)
bank=(-k bank.key --as bank/bank-1 --submit)
validators=(v1 v2 v3 v4 v5)
members=(e1 e2 e3)
declare -A process client_address peer_address

# Sets `address` to one that no socket has, below the ports that the system hands out.
port=$((10000 + RANDOM % 20000))
next_address() {
  while ((++port)) && grep -qs "$(printf ':%04X ' "$port")" /proc/net/tcp{,6}; do :; done
  address=127.0.0.1:$port
}

# launch NAME COMMAND...: runs it in the background, with NAME.log for what it says.
launch() {
  echo "\$ ${2##*/} ${*:3} &" >&2
  "${@:2}" >"$1.log" 2>&1 &
  process[$1]=$!
}

# stop SIGNAL NAME...
stop() {
  local name
  for name in "${@:2}"; do
    [[ -v process[$name] ]] || continue
    kill -s "$1" "${process[$name]}" || true
    wait "${process[$name]}" || true
    unset "process[$name]"
  done 2>/dev/null
}
trap 'stop KILL "${!process[@]}"' EXIT

await_ready() {
  local name deadline=$((SECONDS + 120))
  until grep -qs "ready to settle" "$1.log"; do
    for name in "${!process[@]}"; do
      kill -0 "${process[$name]}" 2>/dev/null || give_up "$name"
    done
    ((SECONDS < deadline)) || give_up "$1"
    sleep 0.05
  done
}

give_up() {
  tail "$1.log" >&2
  echo "$0: $1 did not start" >&2
  exit 1
}

joined() {
  local IFS=,
  echo "$*"
}

for name in "${members[@]}" "${validators[@]}"; do
  next_address && client_address[$name]=$address
  next_address && peer_address[$name]=$address
done

step "etcd starts. It will hold only heights and digests"
founders=() endpoints=()
for name in "${members[@]}"; do
  founders+=("$name=http://${peer_address[$name]}")
  endpoints+=("\"${client_address[$name]}\"")
done
for name in "${members[@]}"; do
  launch "$name" "$etcd" --name "$name" --data-dir "$name" --auto-compaction-retention 1h \
    --{listen,advertise}-client-urls="http://${client_address[$name]}" \
    --{listen,initial-advertise}-peer-urls="http://${peer_address[$name]}" \
    --initial-cluster "$(joined "${founders[@]}")"
done

step "Each validator has a key for blocks, and a certificate for its links"
twinseal tls ca --name "Example Venue" -o venue
seats=() peers=()
for name in "${validators[@]}"; do
  mkdir "$name"
  twinseal keygen -o "$name/validator"
  twinseal tls issue --ca venue --name "$name" --server --client --ip 127.0.0.1 -o "$name/tls"
  seats+=(--validator "$name=$name/validator.pub")
  peers+=("$(printf '\n    {"name": "%s", "address": "%s", "fingerprint": "%s"}' \
    "$name" "${peer_address[$name]}" "$(twinseal tls fingerprint "$name/tls.crt")")")
done
for name in governor bank alice bob; do twinseal keygen -o "$name"; done
twinseal ledger genesis "${scope[@]}" --mode on "${seats[@]}" --governor governor.pub -o genesis.json

step "The validators start"
for name in "${validators[@]}"; do
  cp genesis.json venue.crt "$name"
  cat >"$name/node.json" <<END
{
  "kind": "twinseal.node",
  "version": 1,
  "listen": "${client_address[$name]}",
  "tls": {"listen": "${peer_address[$name]}", "key": "tls.key", "certificate": "tls.crt",
          "authority": "venue.crt"},
  "peers": [$(joined "${peers[@]}")
  ],
  "etcd": [$(joined "${endpoints[@]}")]
}
END
  launch "$name" "$program" node "$name"
done
for name in "${validators[@]}"; do await_ready "$name"; done
export TWINSEAL_NODE=${client_address[v1]}

step "Governance enrols three participants, and the bank issues bonds and euros"
for name in bank alice bob; do
  twinseal registry request -k "$name.key" "${scope[@]}" --participant "$name" --name "$name-1" \
    -o "$name-1.json"
  twinseal ledger enrol "$name-1.json" "${governance[@]}"
done
twinseal ledger register-asset --asset BOND --decimals 0 "${governance[@]}"
twinseal ledger register-asset --asset EUR --decimals 2 "${governance[@]}"
twinseal ledger add-issuer --asset BOND --issuer bank "${governance[@]}"
twinseal ledger add-issuer --asset EUR --issuer bank "${governance[@]}"
twinseal ledger issue --issuer bank --to alice --asset BOND --amount 10 "${bank[@]}"
twinseal ledger issue --issuer bank --to bob --asset EUR --amount 100000 "${bank[@]}"

step "Alice and Bob sign a trade"
twinseal ledger dvp --seller alice --buyer bob --asset BOND --quantity 7 --cash EUR \
  --payment 70350 --reference trade-17 -o trade.json
twinseal ledger sign -k alice.key --as alice/alice-1 trade.json
twinseal ledger sign -k bob.key --as bob/bob-1 trade.json

step "The first validator is killed. The other four are a quorum, and any of them takes the trade"
stop KILL v1
twinseal ledger submit --node "${client_address[v2]}" -o receipt.json trade.json

step "Sent again to another, it gets the same block, and does not settle twice"
export TWINSEAL_NODE=${client_address[v3]}
twinseal ledger submit trade.json
twinseal ledger balance bob
twinseal ledger audit

step "Everything stops. The receipt needs only the genesis"
stop TERM "${validators[@]}"
stop KILL "${members[@]}"
rm -r "${members[@]}"
twinseal ledger verify-receipt --genesis genesis.json receipt.json

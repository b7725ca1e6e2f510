#!/usr/bin/env bash
# Makes a certificate authority, and connects a client to a server over hybrid TLS on loopback.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

step "A venue certifies its server, and two banks as clients"
twinseal tls ca --name "Example Venue" -o venue
twinseal tls issue --ca venue --name node-1 --server --ip 127.0.0.1 -o node-1
twinseal tls issue --ca venue --name bank-a --client -o bank-a
twinseal tls issue --ca venue --name bank-b --client -o bank-b
pin=$(twinseal tls fingerprint bank-a.crt)
echo "pay 100" >order.txt
echo "noted" >answer.txt

# Starts a server that takes one client, and waits until it says which port it was given.
serve() {
  local arguments=(tls serve -k node-1.key --cert node-1.crt --trust venue.crt --pin "$pin") said
  echo "\$ twinseal ${arguments[*]} &" >&2
  "$program" "${arguments[@]}" <answer.txt >received.txt 2>notes &
  server=$!
  trap 'kill "$server"' EXIT
  exec 3<notes
  read -r said <&3
  echo "$said" >&2
  port=${said##* }
}

# Shows the rest of what the server says, and gives its exit status.
finish_serving() {
  cat <&3 >&2
  trap - EXIT
  wait "$server"
}

mkfifo notes

step "Each end proves itself to the other. The server has pinned bank-a"
serve
twinseal tls connect -k bank-a.key --cert bank-a.crt --trust venue.crt --port "$port" <order.txt
finish_serving
cmp order.txt received.txt

step "So bank-b is turned away, though the same authority certified it"
serve
expect 1 twinseal tls connect -k bank-b.key --cert bank-b.crt --trust venue.crt --port "$port" \
  <order.txt
expect 1 finish_serving

rm notes

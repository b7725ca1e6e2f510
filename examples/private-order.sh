#!/usr/bin/env bash
# Reserves private notes, which are experimental, for a venue. It fills part of one order, and the
# owner refunds the rest once that has expired.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/private-ledger.sh"

# take TICKET: the venue enters it, and prints the order's position.
take() {
  local order
  order=$(twinseal wallet take -w exchange "$1") || return
  echo "$order" >&2
  echo "${order%%:*}"
}

step "The bank issues 10 bonds to Alice and 1,000.00 euros to Bob. The venue makes a wallet"
issue alice BOND 10
issue bob EUR 100000
twinseal wallet create -w exchange
twinseal wallet address -w exchange --venue -o exchange.address

step "Bob would pay up to 101.00 each for 5 bonds"
twinseal wallet reserve -w bob --venue exchange.address --give EUR=50500 --get BOND=5 \
  --until +8h --ticket purchase.ticket
purchase=$(take purchase.ticket)

step "Alice would sell her 10 for at least 100.00 each, though only for some seconds"
# A slow machine needs more, to prove the reservation and the fill in time.
expiry=$(($(date +%s) + ${ORDER_SECONDS:-10}))
twinseal wallet reserve -w alice --venue exchange.address --give BOND=10 --get EUR=100000 \
  --until "@$expiry" --ticket sale.ticket
sale=$(take sale.ticket)

step "The venue cannot fill outside a limit. It trades 4 bonds at 100.50, and both orders stay open"
expect 1 twinseal wallet fill -w exchange --order "$sale=4" --order "$purchase=39999"
twinseal wallet fill -w exchange --order "$sale=4" --order "$purchase=40200"
holds alice "BOND: 0 available, 6 reserved" "EUR: 40200 available, 0 reserved"
holds bob "BOND: 4 available, 0 reserved" "EUR: 49500 available, 10300 reserved"

step "Bob cannot take back his order early, but the venue can release it"
expect 1 twinseal wallet refund -w bob
orders=$(twinseal wallet orders -w exchange)
echo "$orders"
while (($(date +%s) < expiry)); do sleep 0.2; done
twinseal wallet release -w exchange "$(grep ' EUR, reserved' <<<"$orders" | cut -d: -f1)"
holds bob "BOND: 4 available, 0 reserved" "EUR: 59800 available, 0 reserved"

step "Alice's has expired by now, so she refunds the rest without the venue"
twinseal wallet refund -w alice
holds alice "BOND: 6 available, 0 reserved" "EUR: 40200 available, 0 reserved"

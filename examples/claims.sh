#!/usr/bin/env bash
# Keeps a chain of claims about a file, and shows what a verifier makes of a chain with a gap.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

step "A studio states a film's licence, which begins its chain"
twinseal keygen -o studio
seq 1000 >film.mp4
echo '{"licence": "CC-BY-4.0"}' >licence.json
licence=$(twinseal claim issue -k studio.key --object film.mp4 --chain claims.jsonl licence.json)

step "Later it withdraws that claim, naming it by its link hash"
echo '{"withdrawn": true}' >withdrawal.json
twinseal claim issue -k studio.key --subject-type claim --subject "$licence" \
  --chain claims.jsonl withdrawal.json

step "The next claim is signed offline, and joins the same chain"
echo '{"licence": "CC0-1.0"}' >new-licence.json
twinseal claim prepare -p studio.pub --object film.mp4 --chain claims.jsonl -o msg new-licence.json
twinseal sign-prepared -k studio.key -o msg.sig msg
twinseal attach --sig msg.sig -o claim.json msg
twinseal claim append --chain claims.jsonl claim.json

step "Anyone verifies the chain, and reads what was signed"
twinseal verify --type claim -p studio.pub --extract claims.jsonl

step "Leaving the withdrawal out breaks the chain"
sed 2d claims.jsonl >gap.jsonl
expect 1 twinseal verify --type claim -p studio.pub gap.jsonl

step "One claim by itself is unconfirmed, unless its chain is not asked for"
expect 3 twinseal verify --type claim -p studio.pub claim.json
twinseal verify --type claim -p studio.pub --no-chain claim.json

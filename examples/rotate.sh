#!/usr/bin/env bash
# Takes a publisher from a classical key to a hybrid root, and then through a stolen signing key and
# a stolen root. The folder vault stands for the offline machine.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export XDG_DATA_HOME=$PWD/verifier

# record NAME: signs NAME.json with NAME.key.
record() {
  echo "{\"by\": \"$1\", \"issued_at\": \"$(date -u +%FT%TZ)\"}" |
    twinseal sign -k "$1.key" -o "$1.json"
}
fetch() { twinseal trust update example.org --key-log "$1"; }
check() { twinseal verify --origin example.org "$1.json"; }

step "The publisher has only classical keys, and commits to a hybrid root"
mkdir vault
twinseal keygen --classical -o legacy
twinseal keygen --classical -o root0
twinseal keygen -o vault/root1
record legacy
pin=$(twinseal keylog init keys.jsonl --origin example.org -k root0.key \
  --next-root vault/root1.pub --add legacy.pub --not-before 2020-01-01)

step "A verifier pins the log"
twinseal trust pin example.org --key-log keys.jsonl --pin "$pin"
check legacy

step "The publisher rotates to the hybrid root, and moves to a hybrid signing key"
twinseal keygen -o vault/root2
twinseal keygen -o first
mv vault/root1.key .
pin=$(twinseal keylog rotate keys.jsonl -k root1.key --next-root vault/root2.pub --add first.pub)
rm root0.key
twinseal keylog retire keys.jsonl legacy.pub -k root1.key
record first
fetch keys.jsonl
check legacy
check first

step "With the new pin the verifier can require hybrid, so classical records prove nothing more"
twinseal trust pin example.org --key-log keys.jsonl --pin "$pin" --anchor-requires-hybrid
expect 3 check legacy

step "The signing key is stolen. Revoking it refuses all that it signed, at whatever time"
cp keys.jsonl stale.jsonl
twinseal keygen -o second
twinseal keylog revoke keys.jsonl first.pub -k root1.key
twinseal keylog add keys.jsonl second.pub -k root1.key
record second
fetch keys.jsonl
expect 1 check first
check second

step "An older copy of the log does not bring it back"
fetch stale.jsonl
expect 1 check first

step "The root is stolen, and its thief adds a key"
twinseal keygen -o thief
twinseal keylog add keys.jsonl thief.pub -k root1.key
record thief
fetch keys.jsonl
check thief

step "The offline root rotates from the last honest revision"
twinseal keylog show keys.jsonl
twinseal keygen -o vault/root3
twinseal keylog rotate keys.jsonl --from 4 --root vault/root2.pub --next-root vault/root3.pub \
  --prepare vault/rotate.msg
twinseal sign-prepared -k vault/root2.key -o rotate.msg.sig vault/rotate.msg
twinseal attach --sig rotate.msg.sig -o rotation.json vault/rotate.msg
twinseal keylog append keys.jsonl --from 4 rotation.json
rm root1.key
twinseal keylog verify keys.jsonl

step "The verifier follows it, and the thief's key is gone"
fetch keys.jsonl
expect 3 check thief
expect 1 check first
check second

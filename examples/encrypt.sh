#!/usr/bin/env bash
# Encrypts a file to two recipients, in the age format.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

for name in venue auditor outsider; do twinseal keygen --age -o "$name"; done
seq 100000 >trades.csv

step "Each recipient can decrypt the one file"
twinseal encrypt -R venue.pub -R auditor.pub -o trades.csv.age trades.csv
twinseal inspect trades.csv.age
for name in venue auditor; do
  twinseal decrypt -k "$name.key" -o "$name.csv" trades.csv.age
  cmp trades.csv "$name.csv"
done

step "Nobody else can"
expect 1 twinseal decrypt -k outsider.key -o outsider.csv trades.csv.age

step "A file that was cut short is refused, and none of it is written"
head -c 300000 trades.csv.age >partial.age
expect 1 twinseal decrypt -k venue.key -o partial.csv partial.age
test ! -e partial.csv

step "Armor is text, for pasting"
echo "Settle on Friday" | twinseal encrypt -R venue.pub --armor -o note.age
twinseal decrypt -k venue.key note.age

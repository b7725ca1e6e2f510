#!/usr/bin/env bash
# Signs a file with a detached signature, in both forms.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

twinseal keygen -o release
seq 100000 >dataset.csv

step "The usual form names its signer, the file and the time"
twinseal sign-file -k release.key --comment "March export" dataset.csv
twinseal verify-file -p release.pub dataset.csv

step "The raw form is the bare composite signature"
twinseal sign-file -k release.key --raw --context exports -o dataset.raw dataset.csv
twinseal verify-file -p release.pub --raw --context exports --sig dataset.raw dataset.csv

step "A changed file is refused"
echo 100001 >>dataset.csv
expect 1 twinseal verify-file -p release.pub dataset.csv

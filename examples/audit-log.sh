#!/usr/bin/env bash
# Keeps a growing audit log under a chain of group receipts, and shows what an auditor can then tell.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

events() { printf '{"event":%d,"action":"read"}\n' $(seq "$1" "$2"); }
cover() {
  twinseal receipt issue -k service.key --lines --group-size 1000 \
    --state chain --resume --append -o audit.receipts audit.log
}
check() { twinseal verify --type receipt -p service.pub "$@"; }

step "A service covers its log's 2,500 lines with three signatures"
twinseal keygen -o service
events 1 2500 >audit.log
cover

step "The log grows. The new lines are unconfirmed until the same command has run again"
events 2501 3000 >>audit.log
expect 3 check --content-lines audit.log audit.receipts
cover
check --require-complete --content-lines audit.log audit.receipts
twinseal inspect chain

step "A line that was changed is found"
sed '1234s/read/wipe/' audit.log >changed.log
expect 1 check --content-lines changed.log audit.receipts

step "So is a line that was removed together with its receipt"
sed 17d audit.log >shorter.log
sed 18d audit.receipts >shorter.receipts
expect 3 check --require-complete --content-lines shorter.log shorter.receipts

step "One line can be proved to someone who sees no other"
sed -n 1234p audit.log >line.txt
twinseal receipt extract --content-line line.txt -o line.proof audit.receipts
check --no-chain --content-lines line.txt line.proof

step "The binary form holds the same in less room"
twinseal receipt convert --to binary -o audit.wjr audit.receipts
wc -c audit.receipts audit.wjr
check --require-complete --content-lines audit.log audit.wjr

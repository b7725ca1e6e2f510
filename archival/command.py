"""Opens the files that the command line names, and prints the verdicts. It checks no item."""

import argparse
import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import BinaryIO, Iterable, Iterator, Optional, Sequence

from . import jcs, keylog
from .arguments import PARSER
from .claims import verify_claims
from .content import Files, Log
from .files import check_file, check_raw
from .keys import read_key_file
from .lines import items_of
from .merkle import content_hash
from .policy import Policy
from .receipts import verify_receipts
from .records import verify_records
from .trust import Entry, Trust
from .verdicts import ACCEPTED, REFUSED, UNCONFIRMED, Outcome, Unusable, exit_status, judge


def say(text: str) -> None:
    print(f"archival: {text}", file=sys.stderr)


def entry_from(path: str) -> Entry:
    try:
        return Entry(read_key_file(Path(path).read_bytes()))
    except Unusable as error:
        raise Unusable(f"{path}: {error}") from error


def describe_log(name: str, tree: keylog.Tree, head: keylog.Revision) -> None:
    """A log cannot show that it is complete, so the user must be told where it ended."""
    issued_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(head.issued_at))
    say(f"{name}: the head is revision {head.seq}, {head.hash.hex()}, of {issued_at}")
    lineage = set()
    ancestor: Optional[keylog.Revision] = head
    while ancestor is not None:
        lineage.add(ancestor.hash)
        ancestor = tree.by_hash.get(ancestor.parent or b"")
    for place, revision_hash in tree.hash_on_line.items():
        if revision_hash not in lineage:
            say(f"warning: {name}:{place}: ignored, as it does not lead to the head")


def trust_from(flags: argparse.Namespace) -> Optional[Trust]:
    if (flags.key_log is None) != (flags.pin is None):
        raise Unusable("--key-log and --pin go together")
    if flags.key_log is not None:
        with open(flags.key_log, "rb") as log:
            tree = keylog.Tree(items_of(log), flags.anchor_requires_hybrid)
        trust, head = tree.trust(flags.pin)
        if head is not None:
            describe_log(flags.key_log, tree, head)
        return trust
    if flags.anchor_requires_hybrid:
        raise Unusable("--anchor-requires-hybrid needs --key-log")
    return None if flags.any_signer else Trust([entry_from(path) for path in flags.public_key])


def policy_from(flags: argparse.Namespace, follow_chains: bool = True) -> Policy:
    at = int(time.time()) if flags.at is None else flags.at
    return Policy(trust_from(flags), at, flags.require_hybrid, follow_chains, flags.max_record_size)


def run_verify_receipts(flags: argparse.Namespace, stream: BinaryIO,
                        policy: Policy) -> Iterator[Outcome]:
    if flags.extract:
        raise Unusable("--extract is for records and claims")
    if flags.content_lines is None:
        files = Files({path: content_hash(Path(path).read_bytes()) for path in flags.content})
        yield from verify_receipts(stream, policy, files)
        say("content was checked only for the files given" if flags.content
            else "the objects' content was not checked")
    else:
        with open(flags.content_lines, "rb") as log:
            yield from verify_receipts(stream, policy, Log(flags.content_lines, log))


def run_verify(flags: argparse.Namespace, stream: BinaryIO) -> Iterable[Outcome]:
    policy = policy_from(flags, not flags.no_chain)
    if flags.type == "receipt":
        return run_verify_receipts(flags, stream, policy)
    if flags.content or flags.content_lines:
        raise Unusable("--content and --content-lines are for receipts")
    by_line = flags.lines or flags.file.lower().endswith((".jsonl", ".ndjson"))
    items = items_of(stream if by_line else [stream.read()])
    if flags.type == "claim":
        return verify_claims(items, policy)
    return verify_records(items, flags.domain, policy)


def run_verify_file(flags: argparse.Namespace, stream: BinaryIO) -> Iterable[Outcome]:
    if flags.context and not flags.raw:
        raise Unusable("--context needs --raw")
    policy = policy_from(flags)
    signature = Path(flags.sig or flags.file + ".sig").read_bytes()
    if not (signature if flags.raw else jcs.trim(signature)):
        raise Unusable("the signature is empty")
    if flags.raw:
        return [judge(1, lambda: check_raw(stream, signature, flags.context, policy))]
    outcome = judge(1, lambda: check_file(stream, signature, policy))
    if outcome.content is not None:
        signed_name = json.loads(outcome.content)["name"]
        if signed_name != Path(flags.file).name:
            say(f"warning: the file was signed under the name {signed_name!a}")
    return [outcome]


def run_verify_log(_: argparse.Namespace, stream: BinaryIO) -> Iterable[Outcome]:
    return keylog.verify_log(items_of(stream))


def report(outcomes: Iterable[Outcome], flags: argparse.Namespace) -> int:
    remarks = sys.stderr if flags.json or flags.extract else sys.stdout
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        is_item = isinstance(outcome.place, int)
        if not is_item and not counts:
            break  # With no receipts at all, there is nothing to say about the content.
        counts[outcome.verdict] += 1
        if flags.json:
            why = {"reason": outcome.reason, "message": outcome.message} if outcome.reason else {}
            print(json.dumps({"line" if is_item else "content": outcome.place,
                              "verdict": outcome.verdict, **why}))
        elif outcome.verdict != ACCEPTED:
            place = f"{flags.file}:{outcome.place}" if is_item else outcome.place
            print(f"{place}: {outcome.verdict}: {outcome.reason}: {outcome.message}", file=remarks)
        elif flags.extract and outcome.content is not None:
            sys.stdout.buffer.write(outcome.content + b"\n")
    status = exit_status(counts)
    summary = ", ".join(f"{counts[each]} {each}" for each in (ACCEPTED, REFUSED, UNCONFIRMED))
    print(summary + ("; signers were not checked" if flags.any_signer else ""), file=remarks)
    return status


def main(arguments: Sequence[str]) -> int:
    flags = PARSER.parse_args(arguments)
    run = {"verify": run_verify, "verify-file": run_verify_file, "keylog": run_verify_log}
    try:
        with open(sys.stdin.fileno() if flags.file == "-" else flags.file, "rb") as stream:
            return report(run[flags.command](flags, stream), flags)
    except (Unusable, OSError) as error:
        say(f"error: {error}")
        return 2

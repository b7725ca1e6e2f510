"""The command line, whose forms are those of twinseal's own."""

import argparse
import os
import re

from . import jcs, times


def typed_time(text: str) -> int:
    for spelling in (text.replace(" ", "T"), text + "T00:00:00Z"):
        instant = times.rfc_3339(spelling)
        if instant is not None:
            return instant
    raise argparse.ArgumentTypeError("give an RFC 3339 time, or a date as YYYY-MM-DD")


def typed_hash(text: str) -> bytes:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise argparse.ArgumentTypeError("give a revision's hash, as 64 hex digits")
    return bytes.fromhex(text)


def add_policy_flags(command: argparse.ArgumentParser) -> None:
    trust = command.add_mutually_exclusive_group(required=True)
    trust.add_argument("-p", "--public-key", action="append", metavar="PUB",
                       help="trust this key; may be repeated")
    trust.add_argument("--key-log", metavar="LOG", help="trust the keys of this log's head")
    trust.add_argument("--any-signer", action="store_true",
                       help="take any valid signature, which shows nothing about who signed")
    command.add_argument("--pin", type=typed_hash, metavar="HASH",
                         help="the revision of the key log to start from")
    command.add_argument("--anchor-requires-hybrid", action="store_true",
                         help="follow only hybrid revisions, and confirm only hybrid items")
    command.add_argument("--require-hybrid", action="store_true",
                         help="refuse what Ed25519 alone has signed")
    command.add_argument("--at", type=typed_time, metavar="TIME",
                         help="the time of an item that states none (default: now)")
    command.add_argument("--max-record-size", type=int, default=jcs.DEFAULT_MAX_SIZE,
                         metavar="BYTES", help="the longest item (default: 16 MiB)")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python3 -m archival", description="Verifies what twinseal has signed.",
        epilog="Exit status: 0, all accepted; 1, an item was refused; 3, none was refused but "
               "some were unconfirmed; 2, usage, I/O, an unreadable key, or no items.")
    parser.set_defaults(extract=False, any_signer=False)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    verify = commands.add_parser("verify", help="verify records, claims or receipts")
    add_policy_flags(verify)
    verify.add_argument("--type", choices=["record", "claim", "receipt"], default="record")
    verify.add_argument("--domain", default="record", metavar="NAME",
                        help="the domain that records were signed in")
    verify.add_argument("--no-chain", action="store_true", help="judge each claim or group alone")
    verify.add_argument("--lines", action="store_true",
                        help="one item a line, as .jsonl and .ndjson imply")
    content = verify.add_mutually_exclusive_group()
    content.add_argument("--content", action="append", default=[], metavar="FILE",
                         help="check that this file is one of the objects; may be repeated")
    content.add_argument("--content-lines", metavar="LOG",
                         help="check that this log's lines are the objects, in order")
    output = verify.add_mutually_exclusive_group()
    output.add_argument("--extract", action="store_true",
                        help="print what accepted records or claims say, in canonical form")
    verify.add_argument("file", nargs="?", default="-", metavar="FILE")

    verify_file = commands.add_parser("verify-file", help="verify a file's detached signature")
    add_policy_flags(verify_file)
    verify_file.add_argument("--sig", help="the signature (default: FILE.sig)")
    verify_file.add_argument("--raw", action="store_true", help="it is a bare composite signature")
    verify_file.add_argument("--context", type=os.fsencode, default=b"", metavar="TEXT",
                             help="the context of a raw signature")
    verify_file.add_argument("file", metavar="FILE")

    verify_log = commands.add_parser("keylog", help="keylog verify: check each revision of a log")
    verify_log.add_argument("action", choices=["verify"])
    verify_log.add_argument("file", metavar="LOG")

    for flags in (output, verify_file, verify_log):
        flags.add_argument("--json", action="store_true", help="print an object for each item")
    return parser


PARSER = make_parser()

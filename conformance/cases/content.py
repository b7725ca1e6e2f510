"""Objects against their bytes. Content that no object stands for gets a verdict after the items."""

from typing import Any, Sequence

from ..corpus import ACCEPTED, BOM, UNUSABLE, Case, Cases, case, refused, unconfirmed
from ..items import Item, binary, changed, flipped, group, lines, objects, with_proof
from ..signers import CAROL

MISMATCH = refused("content_mismatch")

CONTENTS = [b"opened", b" filled ", b"sealed"]
HEAD = group(CAROL, over=CONTENTS)
OBJECTS = [changed(item, origin=origin) for item, origin in zip(objects(HEAD, CONTENTS), "abc")]


def against(name: str, verdicts: Sequence[str], members: Sequence[Item] = OBJECTS,
            **options: Any) -> Case:
    return case(f"content/{name}", "receipt", lines([HEAD, *members]), [ACCEPTED, *verdicts],
                **options)


def cases() -> Cases:
    yield from files()
    yield from logs()


def files() -> Cases:
    first, second, third = CONTENTS
    fine = [ACCEPTED] * 3
    yield against("files", fine, content={"a": first, "b": second, "c": third})
    yield against("one-file-renamed", fine, content={"z": third})
    yield against("file-changed", [ACCEPTED, MISMATCH, ACCEPTED], content={"b": second.strip()})
    yield against("swapped", [MISMATCH, MISMATCH, ACCEPTED], content={"a": second, "b": first})
    yield against("file-of-no-object", [*fine, MISMATCH], content={"z": first + b"\n"})
    yield against("proof-before-content", [refused("merkle_proof_invalid")],
                  [flipped(OBJECTS[0], "content_hash")], content={"a": first})
    yield case("content/no-receipts", "receipt", b"\n", UNUSABLE, content={"a": first})
    for name, data in {"empty": b"", "of-three-chunks": bytes(range(251)) * 9}.items():
        head = group(CAROL, over=[data])
        yield case(f"content/file-{name}", "receipt", binary(head, objects(head, [data])),
                   [ACCEPTED] * 2, content={"z": data})


def logs() -> Cases:
    log = lines(CONTENTS)
    fine = [ACCEPTED] * 3
    yield against("log", fine, content_lines=log)
    yield against("log-as-editors-save-it", fine,
                  content_lines=BOM + log.replace(b"\n", b"\r\n \t\r\n").strip())
    yield against("line-trimmed", [ACCEPTED, MISMATCH, ACCEPTED],
                  content_lines=log.replace(b" ", b""))
    yield against("log-cut", [ACCEPTED, ACCEPTED, MISMATCH], content_lines=lines(CONTENTS[:2]))
    yield against("log-has-grown", [*fine, unconfirmed("content_mismatch")],
                  content_lines=log + b"sold\nshipped\n")
    yield against("refused-object-keeps-its-line",
                  [refused("merkle_proof_invalid"), ACCEPTED, ACCEPTED],
                  [with_proof(OBJECTS[0], siblings=[]), *OBJECTS[1:]], content_lines=log)

"""The corpus's format, and the verdicts that its cases state."""

import json
from typing import Any, Iterable, Iterator, Sequence, Union

from .items import Item, line, lines

VERSION = 1
BOM = b"\xef\xbb\xbf"

Case = dict[str, Any]
Cases = Iterator[Case]
Step = tuple[Union[Item, bytes], str]  # An item, and the verdict that it must get.

ACCEPTED = "accepted"
UNUSABLE: Sequence[str] = ()  # No verdict at all, and exit status 2.


def refused(reason: str) -> str:
    return f"refused:{reason}"


def unconfirmed(reason: str) -> str:
    return f"unconfirmed:{reason}"


def case(name: str, kind: str, data: bytes, expect: Sequence[str], **options: Any) -> Case:
    return {"name": name, "type": kind, "expect": expect, "options": options, "input": data}


def of_lines(name: str, kind: str, steps: Iterable[Step], **options: Any) -> Case:
    items, expect = zip(*steps)
    return case(name, kind, lines(items), expect, **options)


def alike(items: Iterable[Union[Item, bytes]], verdict: str) -> list[Step]:
    return [(line(item), verdict) for item in items]


def blob(data: bytes) -> object:
    """Bytes, as text where they are that."""
    try:
        if b"\0" not in data:
            return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    return {"hex": data.hex()}


def serialise(cases: Iterable[Case]) -> bytes:
    """One case on each line, so that a change to the corpus shows which cases it touched."""
    body = ",\n".join(json.dumps(each, default=blob, separators=(",", ":")) for each in cases)
    return f'{{"version":{VERSION},"cases":[\n{body}\n]}}\n'.encode("ascii")

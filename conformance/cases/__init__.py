"""The cases, by topic."""

from itertools import chain

from ..corpus import Cases
from . import (binary, canonical, claims, confirmation, content, controls, files, heads, key_files,
               primitives, receipts, records, revisions)

TOPICS = (canonical, primitives, records, key_files, files, claims, receipts, binary, content,
          revisions, heads, confirmation, controls)


def all_cases() -> Cases:
    return chain.from_iterable(topic.cases() for topic in TOPICS)

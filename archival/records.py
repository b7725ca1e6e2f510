"""Records: any JSON object, signed in a named domain (WAI §3.4)."""

import re
from typing import Iterator

from . import jcs, times
from .jcs import Object
from .lines import Items
from .policy import Policy
from .shapes import (Shape, hex_of, is_string, is_time, is_u64, require_exactly, require_present,
                     require_types)
from .signatures import (POST_QUANTUM_HALF, SIGNATURE_MEMBERS, Reasons, check_hybrid_members,
                         check_signature, is_ed25519_key, is_ed25519_signature, json_message,
                         signature_of)
from .verdicts import Outcome, Unusable, judge

MALFORMED = "record_malformed"
REASONS = Reasons("bad_key", "bad_signature")
FILE_DOMAIN = "file"

CLASSICAL_HALF: Shape = {"signer_pubkey": is_ed25519_key, "sig": is_ed25519_signature}
FILE_STATEMENT: Shape = {
    "name": lambda name: is_string(name) and "/" not in name,
    "size": is_u64,
    "sha512": hex_of(64),
    "issued_at": is_time,
    "comment": is_string,
}


def check_record(text: bytes, domain: str, policy: Policy) -> Object:
    """Returns the record's content: all but its signature members."""
    item = jcs.parse_object(text, MALFORMED, policy.max_size)
    check_hybrid_members(item, POST_QUANTUM_HALF)
    require_present(item, CLASSICAL_HALF, MALFORMED)
    require_types(item, CLASSICAL_HALF, MALFORMED)
    signature = signature_of(item)
    message = json_message(f"wai:{domain}\x01".encode(), item)
    check_signature(signature, message, REASONS, policy.require_hybrid)
    content = jcs.without(item, *SIGNATURE_MEMBERS)
    if domain == FILE_DOMAIN:
        require_exactly({"comment": "", **content}, FILE_STATEMENT, MALFORMED)
    policy.confirm(signature.signer, times.exact_time(content.get("issued_at")))
    return content


def verify_records(items: Items, domain: str, policy: Policy) -> Iterator[Outcome]:
    if not re.fullmatch("[a-z0-9][a-z0-9._-]{0,63}", domain):
        raise Unusable("a domain's name must match [a-z0-9][a-z0-9._-]{0,63}")
    for place, text in items:
        yield judge(place, lambda: jcs.canonical(check_record(text, domain, policy)))

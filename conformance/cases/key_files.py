"""The files of trusted keys. One that cannot be read stops the run before any verdict."""

from ..corpus import ACCEPTED, UNUSABLE, Cases, case
from ..crafted import little
from ..items import line, record
from ..signers import ALICE, CAROL, COMPOSITE_OID, DAVE, ED25519_OID, der, pem, spki


def cases() -> Cases:
    item, key = line(record(CAROL)), CAROL.ed.public
    yield case("key-file/hybrid-der", "record", line(record(ALICE)), [ACCEPTED], keys=[ALICE.der])
    for name, contents in {
        "pem": CAROL.pem,
        "der": CAROL.der,
        "as-editors-save-it": b"\xef\xbb\xbf" + CAROL.pem.replace(b"\n", b"\r\n\r\n").strip(),
        "inside-a-letter": b"Our key:\n  " + CAROL.pem.replace(b"\n", b"\n  ") + b"\nRegards\n",
    }.items():
        yield case(f"key-file/{name}", "record", item, [ACCEPTED], keys=[contents])

    secret = der(0x30, der(0x02, b"\0"), der(0x30, der(0x06, ED25519_OID)), der(4, der(4, key)))
    for name, contents in {
        "empty": b"",
        "two-keys": CAROL.pem + DAVE.pem,
        "cut-short": CAROL.pem[:-20],
        "not-base64": CAROL.pem.replace(b"MCow", b"MC*ow"),
        "secret-key": pem(secret, "PRIVATE KEY"),
        "x25519": pem(spki(bytes([43, 101, 110]), key)),
        "with-parameters": pem(spki(ED25519_OID, key, parameters=der(0x05))),
        "a-byte-after": pem(CAROL.der + b"\0"),
        "key-too-long": pem(spki(ED25519_OID, b"\0" + key)),
        "small-order": pem(spki(ED25519_OID, little(1))),
        "off-the-curve": pem(spki(ED25519_OID, little(2))),
        "hybrid-too-short": pem(spki(COMPOSITE_OID, bytes(1951) + key)),
        "hybrid-small-order": pem(spki(COMPOSITE_OID, bytes(1952) + little(1))),
        "another-composite": pem(spki(COMPOSITE_OID[:-1] + bytes([49]), bytes(1952) + key)),
    }.items():
        yield case(f"key-file/{name}", "record", item, UNUSABLE, keys=[contents])

"""JSON. Each canonical form is written out here, and is what the record's signature covers."""

from typing import Optional

from ..corpus import ACCEPTED, BOM, UNUSABLE, Cases, alike, case, of_lines, refused
from ..items import Spelt, line, record, text
from ..signers import CAROL

MALFORMED = refused("record_malformed")

# As written, and in canonical form.
SPELLINGS = {
    "literals": [("[ true ,\tfalse , null , { } , [ ] ]", "[true,false,null,{},[]]")],
    "zeros": [("-0", "0"), ("-0.0", "0"), ("0e7", "0"), ("1e-400", "0"), ("-1e-400", "0")],
    "fractions": [("12.50", "12.5"), ("1.0", "1"), ("1E2", "100"), ("-25e-1", "-2.5"),
                  ("0.30000000000000004", "0.30000000000000004"),
                  ("0.1000000000000000055511151231257827", "0.1")],
    "where-exponents-begin": [("1e20", "100000000000000000000"), ("1e21", "1e+21"),
                              ("9.999999999999999e20", "999999999999999900000"),
                              ("1e-6", "0.000001"), ("0.00000015", "1.5e-7"), ("1e23", "1e+23")],
    "ends-of-a-double": [("1.7976931348623158e308", "1.7976931348623157e+308"),
                         ("4.9e-324", "5e-324"), ("2.4703282292062327e-324", "0"),
                         ("2.4703282292062328e-324", "5e-324"),
                         ("2.2250738585072014e-308", "2.2250738585072014e-308")],
    "integers-that-keep-their-value": [
        ("9007199254740992", "9007199254740992"), ("-9007199254740994", "-9007199254740994"),
        ("18446744073709552000", "18446744073709552000"), ("1" + "0" * 21, "1e+21"),
        ("1" + "0" * 308, "1e+308")],
    "fractions-and-exponents-round": [("9007199254740993.0", "9007199254740992"),
                                      ("9007199254740995e0", "9007199254740996")],
    "escapes": [(r'"\u0041\/\u00E9\u20ac"', '"A/é€"'), (r'"\uD83C\udf77"', '"🍷"'),
                (r'"\u0008\u0009\u000a\u000C\u000d\u0022\u005c"', r'"\b\t\n\f\r\"\\"'),
                (r'"\u0000\u000B\u001F"', r'"\u0000\u000b\u001f"'),
                (r'"\u007f\u0080\u2028\ufeff\uffff"', '"\x7f\x80\u2028\ufeff\uffff"')],
    "member-order": [('{"b":1,"":2,"ab":3,"B":4,"a":5,"10":6,"9":7}',
                      '{"":2,"10":6,"9":7,"B":4,"a":5,"ab":3,"b":1}'),
                     ('{"\ufb01":1,"🍷":2,"é":3}', '{"é":3,"🍷":2,"\ufb01":1}'),
                     (r'{"A":1,"\"":2,"\n":3,"\u0000":4}', r'{"\u0000":4,"\n":3,"\"":2,"A":1}'),
                     ('[{"b":{"d":1,"c":2},"a":3}]', '[{"a":3,"b":{"c":2,"d":1}}]')],
    "unicode-is-not-normalised": [('{"é":1,"e\u0301":2}', '{"e\u0301":2,"é":1}')],
    "nested-256-deep": [("[" * 255 + "]" * 255,) * 2, ('{"a":' * 255 + "1" + "}" * 255,) * 2],
}

# As written, and what a lenient reader would take it for: that is what is signed.
FAULTS: dict[str, list[tuple[bytes, Optional[bytes]]]] = {
    "duplicate-member": [(b'{"a":1,"a":1}', b'{"a":1}'), (b'{"a":1,"\\u0061":2}', b'{"a":2}'),
                         (b'[{"a":1,"b":2,"a":3}]', b'[{"a":1,"b":2}]')],
    "integer-that-would-change": [(b"9007199254740993", b"9007199254740992"),
                                  (b"-9007199254740993", b"-9007199254740992"),
                                  (b"18446744073709551616", b"18446744073709552000"),
                                  (b"1" + b"0" * 21 + b"1", b"1e+22")],
    "past-a-double": [(b"1e309", b"null"), (b"-1.7976931348623159e308", b"null"),
                      (b"1" + b"0" * 309, b"1e+309")],
    "lone-surrogate": [(b'"\\ud83c"', None), (b'"\\udf77\\ud83c"', None), (b'"\\ud83cA"', None),
                       (b'{"\\udf77":1}', None)],
    "invalid-utf-8": [(b'"\xff"', None), (b'"\xc0\xaf"', b'"/"'), (b'"\xed\xa0\xbc"', None),
                      (b'"\xf4\x90\x80\x80"', None), (b'"\xe2\x82"', None)],
    "not-numbers": [(b"NaN", None), (b"Infinity", None), (b"-Infinity", None), (b"01", b"1"),
                    (b"+1", b"1"), (b"1.", b"1"), (b".5", b"0.5"), (b"1e", b"1"), (b"-", b"0"),
                    (b"0x1", b"1"), ("１".encode(), b"1")],
    "not-strings": [(b"'a'", b'"a"'), (b'"\t"', b'"\\t"'), (b'"\\x41"', b'"A"'),
                    (b'"\\u+041"', b'"A"'), (b'"\\u41"', b'"A"'), (b'"\\\'"', b'"\'"')],
    "not-syntax": [(b"[1,]", b"[1]"), (b'{"a":1,}', b'{"a":1}'), (b"{a:1}", b'{"a":1}'),
                   (b"/**/1", b"1"), (b"True", b"true"), (b"nul", b"null"), (b"[1 2]", b"[1,2]"),
                   (b"\x0c1", b"1"), (b"\xc2\xa01", b"1"), (BOM + b"1", b"1")],
    "nested-257-deep": [(b"[" * 256 + b"]" * 256, None),
                        (b'{"a":' * 256 + b"1" + b"}" * 256, None)],
    "nested-far-too-deep": [(b"[" * 3000 + b"]" * 3000, None)],
}


def cases() -> Cases:
    for name, spellings in SPELLINGS.items():
        items = [record(CAROL, entry=Spelt(a.encode(), b.encode())) for a, b in spellings]
        yield of_lines(f"json/{name}", "record", alike(items, ACCEPTED))
    for name, faults in FAULTS.items():
        items = [record(CAROL, entry=Spelt(*fault)) for fault in faults]
        yield of_lines(f"json/{name}", "record", alike(items, MALFORMED))
    signed_as_written = [record(CAROL, entry=Spelt(written))
                         for written in (b"1.0", b"-0", b'"\\u0041"', b'{"b":1,"a":2}', b"[ ]")]
    yield of_lines("json/signed-as-written", "record",
                   alike(signed_as_written, refused("bad_signature")))
    yield from framing()
    yield from size_limit()


def framing() -> Cases:
    good = line(record(CAROL))
    yield of_lines("json/not-an-object", "record",
                   alike([b"[" + good + b"]", b"null", b"7", b'"sig"'], MALFORMED))
    yield of_lines("json/not-one-value", "record",
                   alike([good[:-1], good + b"}", good + good, good + b"\0"], MALFORMED))
    yield of_lines("json/signature-member-twice", "record",
                   [(good[:-1] + b',"sig":' + text(record(CAROL)["sig"]) + b"}", MALFORMED)])
    yield of_lines("json/signature-member-escaped", "record",
                   [(good.replace(b'"sig"', b'"\\u0073ig"'), ACCEPTED)])
    yield of_lines("lines/a-bad-one-stops-nothing", "record",
                   [(good, ACCEPTED), (b'{"a":"', MALFORMED), (good, ACCEPTED)])
    yield case("lines/as-editors-save-them", "record",
               BOM + good + b"\r\n\r\n \t\n  " + good + b" \r\n" + good, [ACCEPTED] * 3)
    yield case("lines/files-joined-with-their-marks", "record", (BOM + good + b"\n") * 2,
               [ACCEPTED] * 2)
    yield case("lines/a-mark-that-is-not-first", "record",
               BOM + BOM + good + b"\n " + BOM + good, [MALFORMED] * 2)
    yield case("lines/cr-alone-ends-none", "record", good + b"\r" + good + b"\r", [MALFORMED])
    yield case("lines/none", "record", BOM + b"\r\n \n", UNUSABLE)
    yield case("document/on-many-lines", "record", BOM + good.replace(b",", b",\r\n  ") + b"\n",
               [ACCEPTED], document=True)
    yield case("document/two-records", "record", (good + b"\n") * 2, [MALFORMED], document=True)
    yield case("document/utf-16", "record", good.decode().encode("utf-16"), [MALFORMED],
               document=True)
    yield case("document/empty", "record", b"", UNUSABLE, document=True)


def size_limit() -> Cases:
    too_long = refused("limit_exceeded")
    good = line(record(CAROL))
    yield of_lines("limit/as-written", "record",
                   [(good, ACCEPTED), (b"  " + good + b" \r", ACCEPTED),
                    (b"{ " + good[1:], too_long), (b"x" * (len(good) + 1), too_long)],
                   max_record_size=len(good))
    grows = record(CAROL, entry=Spelt(b"1e20", b"1" + b"0" * 20))
    size = len(text(grows, canonical=True))
    yield of_lines("limit/canonical-form-at-it", "record", [(grows, ACCEPTED)],
                   max_record_size=size)
    yield of_lines("limit/canonical-form-past-it", "record", [(grows, too_long)],
                   max_record_size=size - 1)

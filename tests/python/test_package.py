"""The Python package, from the source tree, over the library that TWINSEAL_LIBRARY names."""

import copy
import ctypes
import json
import math
import pickle
import random
import re
import struct
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from unittest import mock

import twinseal
from twinseal import (BatchRejected, Error, Policy, PublicKey, RawItem, Refused, SecretKey, Trust,
                      Unconfirmed, Verifier, _library, sign, sign_raw, verify, verify_batch,
                      verify_raw, verify_raw_batch)

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests" / "samples"
KEY = SecretKey.load(SAMPLES / "keys/hybrid.key")
CLASSICAL = SecretKey.load(SAMPLES / "keys/classical.key")
TRUST = Trust.keys([KEY.public_key, CLASSICAL.public_key])


def sample(name):
    return (SAMPLES / name).read_bytes()


def nested(depth):
    record = {}
    for _ in range(depth - 1):
        record = {"a": record}
    return record


class Case(unittest.TestCase):
    def fails(self, kind, reason, function, *arguments, **options):
        with self.assertRaises(Error) as caught:
            function(*arguments, **options)
        self.assertEqual((type(caught.exception), caught.exception.reason), (kind, reason))
        return caught.exception


class Keys(Case):
    def test_the_samples_read_back(self):
        for name, hybrid in ("keys/hybrid", True), ("keys/classical", False):
            key = SecretKey.parse(sample(name + ".key.der"))
            public = key.public_key
            self.assertEqual(key.encode(passphrase=None), sample(name + ".key"))
            self.assertEqual(key.encode(passphrase=None, der=True), sample(name + ".key.der"))
            self.assertEqual(public.encode(), sample(name + ".pub"))
            self.assertEqual(public.encode(der=True), sample(name + ".pub.der"))
            self.assertEqual(public.hybrid, hybrid)
            self.assertEqual(SecretKey.generate(classical=not hybrid).public_key.hybrid, hybrid)
            self.assertEqual({public, PublicKey.load(SAMPLES / (name + ".pub")),
                              PublicKey.parse(public.encode()), pickle.loads(pickle.dumps(public)),
                              PublicKey.from_halves(public.ed25519, public.ml_dsa)}, {public})
        self.assertNotEqual(KEY.public_key, PublicKey.from_halves(KEY.public_key.ed25519))

    def test_a_saved_key_is_private_encrypted_and_never_overwritten(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "zoë.key")
            KEY.save(path, passphrase="sésame")
            self.assertEqual(path.stat().st_mode & 0o777, 0o600)
            self.fails(Error, "file_exists", CLASSICAL.save, path, passphrase=None)
            self.fails(Error, "passphrase_required", SecretKey.load, path)
            self.assertEqual(SecretKey.load(path, "sésame".encode()).public_key, KEY.public_key)
        self.fails(Error, "invalid_argument", KEY.encode, passphrase="")
        self.fails(Error, "passphrase_incorrect", SecretKey.parse,
                   sample("keys/classical-pbkdf2-aes.key"), "wrong")

    def test_a_secret_does_not_get_out(self):
        self.assertEqual(repr(KEY), f"<SecretKey for {KEY.public_key.fingerprint}>")
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            self.assertRaises(TypeError, pickle.dumps, KEY, protocol)
            self.assertRaises(TypeError, pickle.dumps, TRUST, protocol)
        self.assertIs(copy.deepcopy(KEY), KEY)
        with self.assertRaises(ValueError) as caught:
            KEY.encode(passphrase="hunter\udc80")
        self.assertNotIn("hunter", repr(caught.exception))

    def test_the_copy_of_a_passphrase_is_wiped(self):
        copies = []
        real = _library.secret_key_parse

        def parse(*arguments):
            copies.extend(argument.copy for argument in arguments[:2])
            return real(*arguments)
        contents = bytearray(sample("keys/classical-pbkdf2-aes.key"))
        passphrase = bytearray(b"sample passphrase")
        with mock.patch.object(_library, "secret_key_parse", parse):
            SecretKey.parse(contents, passphrase)
        self.assertEqual(copies, [bytes(len(contents)), bytes(len(passphrase))])
        self.assertEqual(passphrase, b"sample passphrase")

    def test_handles_are_freed_once_their_owners_go(self):
        with mock.patch.object(_library, "secret_key_free", wraps=_library.secret_key_free) as free:
            key = SecretKey.generate()
            public = key.public_key
            signature = sign_raw(key, b"")
            free.assert_not_called()
            del key
            free.assert_called_once()
        verify_raw(public, b"", signature)

        with mock.patch.object(_library, "record_free", wraps=_library.record_free) as free:
            self.assertRaises(BatchRejected, verify_batch, [sign(KEY, {}), {}] * 2, TRUST)
        self.assertEqual(len([call for call in free.call_args_list if call.args[0]]), 2)


class Records(Case):
    def test_each_form_comes_back_as_itself(self):
        content = {"to": "Zoë \0 😀", "n": [1, 2.5, None, True], "": {}}
        text = json.dumps(content)
        signed = [sign(KEY, given, deterministic=True)
                  for given in (content, text, text.encode(), memoryview(text.encode()))]
        self.assertEqual([type(record) for record in signed], [dict, str, bytes, bytes])
        self.assertEqual(signed[1:], [signed[2].decode(), signed[2], signed[2]])
        self.assertEqual(json.loads(signed[1]), signed[0])
        self.assertNotIn("sig", content)
        self.assertNotEqual(sign(KEY, content), sign(KEY, content))
        for record in signed:
            verified = verify(record, TRUST)
            self.assertEqual((verified.content, verified.signer), (content, KEY.public_key))

    def test_content_is_what_was_signed(self):
        respelt = sign(KEY, '{"n": 0.1}').replace('"n":0.1', '"n":0.10000000000000000001')
        self.assertEqual(verify(respelt, TRUST).canonical, b'{"n":0.1}')
        record = sign(KEY, {"list": []})
        verified = verify(record, TRUST)
        record["list"].append(1)
        self.assertEqual(verified.content, {"list": []})

    def test_what_is_not_accepted_is_raised(self):
        record = sign(KEY, {"n": 1}, domain="audit")
        audit = Policy(domain="audit")
        verify(record, TRUST, audit)
        self.fails(Refused, "bad_signature", verify, record, TRUST)
        self.fails(Refused, "bad_signature", verify, {**record, "n": True}, TRUST, audit)
        self.fails(Unconfirmed, "unknown_key", verify, record, Trust.keys([]), audit)
        self.fails(Refused, "limit_exceeded", verify, record, TRUST, Policy(max_size=100))
        self.fails(Refused, "hybrid_required", verify, sign(CLASSICAL, {}), TRUST,
                   Policy(require_hybrid=True))
        self.fails(Error, "invalid_argument", verify, record, TRUST, Policy(domain="Audit"))
        self.fails(Error, "already_signed", sign, KEY, record)
        self.fails(Error, "limit_exceeded", sign, KEY, {}, max_size=100)

    def test_a_dict_counts_against_the_limit_as_utf_8(self):
        content = {"text": "я" * 1000}
        size = len(sign(CLASSICAL, json.dumps(content).encode()))
        record = sign(CLASSICAL, content, max_size=size)
        self.assertEqual(verify(record, TRUST, Policy(max_size=size)).content, content)
        self.fails(Refused, "limit_exceeded", verify, record, TRUST, Policy(max_size=size - 1))

    def test_stored_records_verify(self):
        self.assertEqual(verify(sample("records/hybrid.json"), Trust.any_signer()).signer,
                         PublicKey.load(SAMPLES / "records/hybrid.pub"))
        log, pin = sample("key_logs/keys.jsonl"), sample("key_logs/pin.txt").decode().strip()
        revoked, current = sample("key_logs/records.jsonl").splitlines()
        verify(current, Trust.key_log(log, pin))
        self.fails(Refused, "key_revoked", verify, revoked, Trust.key_log(log, pin))
        self.fails(Unconfirmed, "unknown_key", verify, current,
                   Trust.key_log(log, pin, requires_hybrid=True))

    def test_a_batch_judges_every_item_and_raises_unless_all_are_accepted(self):
        good = [sign(KEY, {"n": n}) for n in range(70)]
        self.assertEqual([each.content["n"] for each in verify_batch(iter(good), TRUST)],
                         list(range(70)))

        bad = [{**good[0], "n": 5}, b"{", {"n": math.nan}, None, sample("records/hybrid.json")]
        error = self.fails(BatchRejected, "bad_signature", verify_batch, good[:1] + bad + good[1:],
                           TRUST)
        for batch in error, pickle.loads(pickle.dumps(error)):
            self.assertEqual({i: (type(e), e.reason) for i, e in batch.rejected.items()}, {
                1: (Refused, "bad_signature"), 2: (Refused, "record_malformed"),
                3: (Refused, "record_malformed"), 4: (Refused, "record_malformed"),
                5: (Unconfirmed, "unknown_key")})
            self.assertEqual({i: each.content["n"] for i, each in batch.accepted.items()},
                             {0: 0, **{n + 5: n for n in range(1, 70)}})
            self.assertIn("item 1 (and 4 more): the Ed25519 signature", str(batch))

    def test_a_verifier_keeps_prepared_keys_within_its_cache(self):
        roomy, none = Verifier(), Verifier(cache_bytes=0)
        for verifier in roomy, none:
            verify(sign(CLASSICAL, {}), TRUST, Policy(verifier=verifier))
        used = roomy.cached_bytes
        for verifier in roomy, none:
            verifier.prepare(KEY.public_key)
        self.assertTrue(roomy.cached_bytes > used > none.cached_bytes == 0)


class Values(Case):
    def round_trip(self, value):
        return verify(sign(CLASSICAL, {"v": value}), TRUST).content["v"]

    def test_a_number_comes_back_equal_or_is_refused(self):
        kept = [0, -0.0, 1.0, 0.1, 5e-324, 1.7976931348623157e308, 2**53, -2**53, 2**53 + 2, 1e20,
                10**20, 10**22, 1e23, 1152921504606847000]
        self.assertEqual(self.round_trip(kept), kept)
        self.assertEqual([type(v) for v in self.round_trip([True, 1, 1.5])], [bool, int, float])
        for number in 2**53 + 1, 2**60, 2.0**60, 2**64, 10**23, 10**400, -10**5000:
            error = self.fails(Error, "record_malformed", sign, KEY, {"v": number})
            self.assertIn("record['v'] is a number that canonical JSON would change", error.message)

    def test_a_number_is_refused_exactly_if_the_library_would_change_it(self):
        rng = random.Random(1)
        numbers = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(100)]
        for bits in range(50, 80):
            whole = rng.getrandbits(bits)
            numbers += [whole, float(whole), int(float(whole)), round(whole, -10), -float(whole)]
        outcomes = set()
        for number in numbers:
            try:
                survives = json.loads(sign(CLASSICAL, json.dumps({"v": number})))["v"] == number
            except Error:
                survives = False
            outcomes.add(survives)
            if survives:
                self.assertEqual(self.round_trip(number), number)
            else:
                self.fails(Error, "record_malformed", self.round_trip, number)
        self.assertEqual(outcomes, {True, False})

    def test_what_json_lacks_is_refused_by_its_place(self):
        cycle = {}
        cycle["self"] = [cycle]
        for record, words in [
            ({"a": [0, math.nan]}, "record['a'][1] is nan"),
            ({"a": -math.inf}, "record['a'] is -inf"),
            ({"a": {1: "x"}}, "record['a'] has a key that is int"),
            ({None: 1}, "has a key that is NoneType"),
            ({"a": "\ud800"}, "record['a'] holds a surrogate"),
            ({"a": "\ud83d\ude00"}, "holds a surrogate"),
            ({"\udc00": 1}, "holds a surrogate"),
            ('{"a": "\ud800"}', "holds a surrogate"),
            ({"a": (1, 2)}, "record['a'] is tuple"),
            ({"a": b""}, "is bytes"),
            ({"a": Decimal(1)}, "is Decimal"),
            ([], "record is list"),
            (cycle, "contains itself"),
            (nested(257), "nested more than 256 deep"),
        ]:
            with self.subTest(words):
                for error in (self.fails(Error, "record_malformed", sign, KEY, record),
                              self.fails(Refused, "record_malformed", verify, record, TRUST)):
                    self.assertIn(words, error.message)
        self.assertEqual(verify(sign(KEY, nested(256)), TRUST).content, nested(256))


class Raw(Case):
    def test_the_stored_signature(self):
        message, context = b"sample message", b"sample context"
        stored = sample("keys/hybrid.sig")
        self.assertEqual(sign_raw(KEY, message, context=context, deterministic=True), stored)
        self.assertNotEqual(sign_raw(KEY, message, context=context), stored)
        self.assertIsNone(verify_raw(KEY.public_key, bytearray(message), stored, context=context))
        self.fails(Refused, "bad_signature", verify_raw, KEY.public_key, message, stored)
        self.fails(Error, "reserved_prefix", sign_raw, KEY, sample("records/hybrid.prepared"))

    def test_a_batch(self):
        items = [RawItem(key.public_key, bytearray(n), sign_raw(key, bytes(n)))
                 for n in range(40) for key in (KEY, CLASSICAL)]
        verifier = Verifier()
        self.assertIsNone(verify_raw_batch(items, verifier=verifier))
        self.assertGreater(verifier.cached_bytes, 0)
        items[3] = items[3]._replace(signature=b"")
        items[70] = items[70]._replace(message=b"another")
        error = self.fails(BatchRejected, "malformed", verify_raw_batch, items)
        self.assertEqual({index: each.reason for index, each in error.rejected.items()},
                         {3: "malformed", 70: "bad_signature"})


class Calls(Case):
    def test_wrong_arguments_never_reach_the_library(self):
        record = sign(KEY, {})
        for kind, function, *arguments in [
            (TypeError, SecretKey),
            (TypeError, sign, KEY.public_key, {}),
            (TypeError, sign_raw, KEY, "text"),
            (TypeError, sign_raw, KEY, 5),
            (TypeError, verify, record, None),
            (TypeError, verify, record, KEY.public_key),
            (TypeError, verify, record, TRUST, "audit"),
            (TypeError, verify, record, TRUST, Policy(domain=None)),
            (TypeError, verify, record, TRUST, Policy(verifier=TRUST)),
            (TypeError, verify_raw, KEY, b"", b""),
            (TypeError, verify_batch, record, TRUST),
            (TypeError, verify_raw_batch, [b""]),
            (TypeError, Trust.keys, [KEY]),
            (ValueError, verify_batch, [], TRUST),
            (ValueError, verify_raw_batch, []),
            (ValueError, verify, record, TRUST, Policy(domain="record\0x")),
            (ValueError, verify, record, TRUST, Policy(max_size=0)),
            (ValueError, verify, record, TRUST, Policy(max_size=2**64)),
            (ValueError, verify, record, TRUST, Policy(at=datetime(2026, 1, 1))),
            (ValueError, PublicKey.load, f"{SAMPLES}/keys/hybrid.pub\0x"),
        ]:
            with self.subTest(function=function.__name__, arguments=arguments[1:]):
                self.assertRaises(kind, function, *arguments)

    def test_a_time_reaches_the_library_in_utc(self):
        at = datetime(1970, 1, 2, 2, 0, 0, 999_999, timezone(timedelta(hours=2)))
        with mock.patch.object(_library, "verify_record_batch",
                               wraps=_library.verify_record_batch) as call:
            verify(sign(KEY, {}), TRUST, Policy(at=at))
        self.assertEqual(call.call_args.args[3].at[0], 86_400)

    def test_threads_share_objects_and_a_failure_reaches_the_caller(self):
        def work(n):
            return verify({**sign(KEY, {"n": n}), "n": abs(n)}, TRUST).content["n"]

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(work, range(100))), list(range(100)))
            self.fails(Refused, "bad_signature", pool.submit(work, -1).result)

    def test_calls_release_the_gil(self):
        self.assertFalse(_library.verify_record_batch._flags_ & ctypes._FUNCFLAG_PYTHONAPI)

    def test_the_constants_are_the_headers(self):
        text = (ROOT / "include/twinseal.h").read_text()
        header = dict(re.findall(r"TWINSEAL_(\w+) = (\d+)", text))
        ours = {name: str(value) for name, value in vars(_library).items() if type(value) is int}
        self.assertIn("VERDICT_ACCEPTED", ours)
        self.assertEqual(ours, {name: header[name] for name in ours})

    def test_the_package_has_the_librarys_version(self):
        self.assertIn(f'\nversion = "{twinseal.library_version()}"\n',
                      (ROOT / "python/pyproject.toml").read_text())

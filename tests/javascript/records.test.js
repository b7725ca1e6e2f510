// Records cross between the command and records.js, in both directions.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';

import { Key, sign, verify } from './records.js';

const folder = mkdtempSync(join(tmpdir(), 'twinseal-'));
after(() => rmSync(folder, { recursive: true }));

function twinseal(args, lines = [], statuses = [0]) {
  const { error, status, stdout, stderr } = spawnSync(process.env.TWINSEAL ?? 'twinseal', args,
    { cwd: folder, input: lines.join('\n'), encoding: 'utf8', maxBuffer: Infinity });
  assert.ifError(error);
  assert.ok(statuses.includes(status), `status ${status}: ${stderr}`);
  return stdout.split('\n').slice(0, -1);
}

function ourSign(lines, key, { domain = 'record', deterministic = false } = {}) {
  writeFileSync(join(folder, 'signer.key'), key.secretPem, { mode: 0o600 });
  return twinseal(['sign', '--lines', '-k', 'signer.key', '--domain', domain,
    ...(deterministic ? ['--deterministic'] : [])], lines);
}

// Both verifiers must give these reasons for these lines.
function expectReasons(expected, lines, key, { domain = 'record', requireHybrid = false } = {}) {
  assert.deepEqual(lines.map((line) => verify(line, [key], { domain, requireHybrid })), expected);
  writeFileSync(join(folder, 'trusted.pub'), key.publicPem);
  const ours = twinseal(['verify', '--lines', '--json', '-p', 'trusted.pub', '--domain', domain,
    ...(requireHybrid ? ['--require-hybrid'] : [])], lines, expected.every((each) => each === 'accepted') ? [0] : [1, 3]);
  assert.deepEqual(ours.map((line) => JSON.parse(line)).map(({ verdict, reason }) => reason ?? verdict), expected);
}

const expectAll = (reason, lines, ...rest) => expectReasons(lines.map(() => reason), lines, ...rest);

// The same bytes on every run.
const noise = (seed, size) => createHash('shake128', { outputLength: size }).update(seed).digest();

function manyDoubles() {
  const bytes = noise('doubles', 8 * 2000);
  const doubles = Array.from({ length: 2000 }, (_, i) => bytes.readDoubleBE(8 * i)).filter(Number.isFinite);
  const nearPlainForm = doubles.map((_, i) => bytes.readUInt32BE(4 * i) * 10 ** (i % 40 - 20));
  return `{"n":[${[...doubles, ...nearPlainForm].map((value) => value.toExponential(19))}]}`;
}

function manyNames() {
  const letters = [...'\0\n"\\1Aa\x7f\x80é\u07ff\u0800\u2028\ud7ff\ue000\ufb33\uffff\u{10000}😀\u{10ffff}'];
  const bytes = noise('names', 3 * 500);
  const name = (i) => [...bytes.subarray(3 * i, 3 * i + 1 + i % 3)].map((byte) => letters[byte % letters.length]).join('');
  return JSON.stringify(Object.fromEntries(Array.from({ length: 500 }, (_, i) => [name(i), i])));
}

const DOCUMENTS = [
  '{}',
  '{ "to" : "Zoë",\t"amount": 12.50, "paid": true, "note": null }',
  // UTF-16 puts the emoji before U+FB33, and UTF-8 after. Nothing is normalised.
  String.raw`{"\ufb33":1,"\ud83d\ude00":2,"€":3,"\u00e9":4,"e\u0301":5,"\r":6,"":7}`,
  // JavaScript keeps names like these in numeric order, or gives them a meaning.
  '{"10":1,"9":2,"-1":3,"1e3":4,"__proto__":{"x":1},"toJSON":5,"constructor":6}',
  String.raw`{"s":"\u0000\u001f\b\f\n\r\t\"\\\/\u007f\u0080\u2028\u2029\ufeff\uffff\u0041</script>"}`,
  '{"n":[0,-0,-0.0,1E2,1e21,1e20,1e-6,1e-7,5e-324,1e-400,1.7976931348623157e308,0.30000000000000004,1e23]}',
  '{"n":[9007199254740992,-9007199254740992,9007199254740994,100000000000000000000,9007199254740993.0]}',
  '{"inner":{"sig":"content","pq_sig":1,"signer_pubkey":[]},"pq":0,"pq_sih":1,"si":2,"sig ":3,"signer":4}',
  `{"deep":${'['.repeat(255)}${']'.repeat(255)}}`,
  manyDoubles(),
  manyNames(),
];

const DOMAINS = ['record', '0', 'acme.invoice_v2-eu', 'z'.repeat(64)];

const hybrid = new Key(noise('ed25519', 32), noise('ml-dsa', 32));
const classical = new Key(noise('classical', 32));

const edited = (line, change) => JSON.stringify({ ...JSON.parse(line), ...change });
const flipped = (hex) => (hex[0] === '0' ? '1' : '0') + hex.slice(1);

const SIGNERS = {
  'the command': ourSign,
  JavaScript: (lines, key, options) => lines.map((line) => sign(JSON.parse(line), key, options)),
};

for (const [kind, key] of Object.entries({ hybrid, classical })) {
  test(`${kind}: deterministic records are the same bytes, in every domain`, () => {
    for (const domain of DOMAINS) {
      const documents = domain === 'record' ? DOCUMENTS : DOCUMENTS.slice(0, 2);
      const [ours, theirs] = Object.values(SIGNERS).map((signer) => signer(documents, key, { domain, deterministic: true }));
      assert.deepEqual(ours, theirs);
      expectAll('accepted', ours, key, { domain });
    }
  });

  test(`${kind}: the command's new key files are as documented`, () => {
    twinseal(['keygen', '-o', kind, ...(key.mlDsa ? [] : ['--classical'])]);
    const made = Key.fromSecretPem(readFileSync(join(folder, `${kind}.key`), 'utf8'));
    assert.equal(Boolean(made.mlDsa), Boolean(key.mlDsa));
    assert.equal(made.publicPem, readFileSync(join(folder, `${kind}.pub`), 'utf8'));
  });
}

for (const [name, signer] of Object.entries(SIGNERS)) {
  describe(`signed by ${name}`, () => {
    const signOne = (key, options) => signer([DOCUMENTS[1]], key, options)[0];

    for (const [kind, key] of Object.entries({ hybrid, classical })) {
      test(`${kind}: records verify on both sides, however they are spelt, until they are altered`, () => {
        const records = signer(DOCUMENTS, key);
        assert.equal(records.length, DOCUMENTS.length);
        // The original spelling, with the signature members added in front.
        const respelt = records.slice(1).map((record, i) => {
          const { sig, signer_pubkey, pq_sig, pq_key, pq_suite } = JSON.parse(record);
          return `${JSON.stringify({ sig, signer_pubkey, pq_sig, pq_key, pq_suite }).slice(0, -1)},${DOCUMENTS[i + 1].slice(1)}`;
        });
        expectAll('accepted', [...records, ...respelt], key);
        expectAll('bad_signature', records.map((record) => edited(record, { added: null })), key);
      });

      test(`${kind}: a record holds in its own domain only`, () => {
        const records = DOMAINS.map((domain) => signOne(key, { domain }));
        for (const domain of DOMAINS) {
          expectReasons(DOMAINS.map((own) => (own === domain ? 'accepted' : 'bad_signature')), records, key, { domain });
        }
      });
    }

    test('each alteration gets the same reason on both sides', () => {
      const record = signOne(hybrid);
      const { sig, pq_sig, pq_key } = JSON.parse(record);
      const changes = [
        ['bad_signature', { amount: 12.500000000000002 }],
        ['bad_signature', { to: 'Zoë'.normalize('NFD') }],
        ['bad_signature', { note: undefined }],
        ['bad_signature', { sig: flipped(sig) }],
        ['bad_signature', { pq_key: flipped(pq_key) }],
        ['bad_signature', { pq_suite: undefined, pq_key: undefined, pq_sig: undefined }],
        ['pq_signature_invalid', { pq_sig: flipped(pq_sig) }],
        ['pq_malformed', { pq_sig: undefined }],
        ['pq_malformed', { pq_sig: pq_sig.toUpperCase() }],
        ['pq_suite_unknown', { pq_suite: 'id-MLDSA44-Ed25519-SHA512' }],
        ['record_malformed', { sig: sig.slice(2) }],
        ['record_malformed', { to: '\ud800' }],
        ['bad_key', { signer_pubkey: '01'.padEnd(64, '0') }],
      ];
      expectReasons(changes.map(([reason]) => reason), changes.map(([, change]) => edited(record, change)), hybrid);
    });

    test('a good signature by the wrong key gets the same reason on both sides', () => {
      const signers = [classical, new Key(hybrid.ed25519Seed), new Key(hybrid.ed25519Seed, noise('other', 32))];
      const records = signers.map((key) => signOne(key));
      expectReasons(['unknown_key', 'hybrid_downgrade', 'pq_key_mismatch'], records, hybrid);
      expectAll('hybrid_required', records.slice(0, 1), classical, { requireHybrid: true });
    });
  });
}

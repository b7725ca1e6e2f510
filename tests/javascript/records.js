// Records and key files, written from docs/records.md and docs/keys.md with other people's
// cryptography and canonical JSON. It reads with JSON.parse, so it lacks the rules on duplicate
// members and long integers, and the limits: the tests keep within those.
import { createHash } from 'node:crypto';

import { ed25519 } from '@noble/curves/ed25519.js';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import canonicalize from 'canonicalize';

const SUITE = 'id-MLDSA65-Ed25519-SHA512';
const LABEL = Buffer.from('COMPSIG-MLDSA65-Ed25519-SHA512');

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const unhex = (text) => Buffer.from(text, 'hex');
const isHex = (value, size) => typeof value === 'string' && value.length === 2 * size && /^[0-9a-f]*$/.test(value);

function der(tag, ...parts) {
  const body = join(...parts);
  const size = body.length;
  return join([tag], size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255], body);
}

const pem = (kind, bytes) =>
  `-----BEGIN ${kind}-----\n${bytes.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END ${kind}-----\n`;

export class Key {
  // Without `mlDsaSeed`, the key is classical.
  constructor(ed25519Seed, mlDsaSeed) {
    this.ed25519Seed = ed25519Seed;
    this.mlDsaSeed = mlDsaSeed;
    this.ed25519 = ed25519.getPublicKey(ed25519Seed);
    this.mlDsa = mlDsaSeed && ml_dsa65.keygen(mlDsaSeed);
  }

  // The seeds are the last bytes of a version 1 file.
  static fromSecretPem(text) {
    const bytes = Buffer.from(text.replace(/-----.*-----/g, ''), 'base64');
    const key = new Key(bytes.subarray(-32), bytes.length > 64 ? bytes.subarray(-64, -32) : undefined);
    if (key.secretPem !== text) throw new Error('this is not the key file that the manual describes');
    return key;
  }

  get #algorithm() {
    return der(0x30, der(0x06, this.mlDsa ? [43, 6, 1, 5, 5, 7, 6, 48] : [43, 101, 112]));
  }

  get secretPem() {
    const secret = this.mlDsa ? join(this.mlDsaSeed, this.ed25519Seed) : der(0x04, this.ed25519Seed);
    return pem('PRIVATE KEY', der(0x30, der(0x02, [0]), this.#algorithm, der(0x04, secret)));
  }

  get publicPem() {
    return pem('PUBLIC KEY', der(0x30, this.#algorithm, der(0x03, [0], this.mlDsa?.publicKey ?? [], this.ed25519)));
  }
}

// M for a classical record, and M' for a hybrid one.
function messageOf({ sig, pq_sig, ...unsigned }, domain) {
  const message = join('wai:', domain, [1], canonicalize(unsigned));
  if (!('pq_key' in unsigned)) return message;
  return join('CompositeAlgorithmSignatures2025', LABEL, [0], createHash('sha512').update(message).digest());
}

export function sign(content, key, { domain = 'record', deterministic = false } = {}) {
  const record = { ...content, signer_pubkey: hex(key.ed25519) };
  if (key.mlDsa) Object.assign(record, { pq_suite: SUITE, pq_key: hex(key.mlDsa.publicKey) });
  const message = messageOf(record, domain);
  record.sig = hex(ed25519.sign(message, key.ed25519Seed));
  if (key.mlDsa) {
    const options = { context: LABEL, ...(deterministic && { extraEntropy: false }) };
    record.pq_sig = hex(ml_dsa65.sign(message, key.mlDsa.secretKey, options));
  }
  return canonicalize(record);
}

// The point that these bytes encode canonically, unless it has small order.
function strictPoint(bytes) {
  try {
    const point = ed25519.Point.fromBytes(bytes, false);
    return point.isSmallOrder() ? undefined : point;
  } catch {
    return undefined;
  }
}

// The library's own check multiplies by the cofactor, and the format's does not.
function ed25519Holds(key, message, signature) {
  const littleEndian = (bytes) => BigInt(`0x${hex(Buffer.from(bytes).reverse())}`);
  const { BASE, Fn } = ed25519.Point;
  const [r, s] = [signature.subarray(0, 32), littleEndian(signature.subarray(32))];
  if (s >= Fn.ORDER || !strictPoint(r)) return false;
  const k = littleEndian(createHash('sha512').update(join(r, key, message)).digest()) % Fn.ORDER;
  return r.equals(BASE.multiplyUnsafe(s).subtract(strictPoint(key).multiplyUnsafe(k)).toBytes());
}

function objectIn(text) {
  try {
    const value = JSON.parse(text);
    return canonicalize(value).startsWith('{') ? value : undefined;
  } catch {
    return undefined;
  }
}

// The reason from the table of verdicts, or 'accepted'.
export function verify(text, trusted, { domain = 'record', requireHybrid = false } = {}) {
  const record = objectIn(text);
  if (!record) return 'record_malformed';

  const pqMembers = ['pq_suite', 'pq_key', 'pq_sig'].filter((name) => name in record).length;
  const hybrid = pqMembers > 0;
  if (hybrid) {
    if (pqMembers < 3 || typeof record.pq_suite !== 'string') return 'pq_malformed';
    if (record.pq_suite !== SUITE) return 'pq_suite_unknown';
    if (!isHex(record.pq_key, 1952) || !isHex(record.pq_sig, 3309)) return 'pq_malformed';
  }
  if (!isHex(record.signer_pubkey, 32) || !isHex(record.sig, 64)) return 'record_malformed';
  if (!strictPoint(unhex(record.signer_pubkey))) return 'bad_key';
  if (requireHybrid && !hybrid) return 'hybrid_required';

  const message = messageOf(record, domain);
  if (!ed25519Holds(unhex(record.signer_pubkey), message, unhex(record.sig))) return 'bad_signature';
  if (hybrid && !ml_dsa65.verify(unhex(record.pq_sig), message, unhex(record.pq_key), { context: LABEL })) {
    return 'pq_signature_invalid';
  }

  const known = trusted.filter((key) => hex(key.ed25519) === record.signer_pubkey);
  if (known.length === 0) return 'unknown_key';
  const pqKeys = known.filter((key) => key.mlDsa).map((key) => hex(key.mlDsa.publicKey));
  if (!hybrid) return pqKeys.length > 0 ? 'hybrid_downgrade' : 'accepted';
  return pqKeys.includes(record.pq_key) ? 'accepted' : 'pq_key_mismatch';
}

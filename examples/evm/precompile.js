// <twinseal/precompile.h> for JavaScript. A fault of this node is thrown, and is never a result.
import koffi from 'koffi';

const GAS_VERSION = 1;
const [OK, HOST_FAILED] = [0, 4];
const [FOUND, ABSENT] = [1, 2];

const library = koffi.load(process.env.TWINSEAL_LIBRARY ?? 'libtwinseal.so.0');
koffi.proto('int lookup(void *host, const uint8_t *hash, uint8_t *key, size_t key_size)');

const declare = (result, name, parameters) =>
  library.func(`${result} twinseal_precompile_${name}(${parameters})`);
const INPUT = 'const uint8_t *input, size_t input_size';
const c = {
  create: declare('int', 'create', 'size_t cache_bytes, _Out_ void **precompile'),
  free: declare('void', 'free', 'void *precompile'),
  cachedBytes: declare('size_t', 'cached_bytes', 'void *precompile'),
  gas: declare('int', 'required_gas', `uint32_t version, ${INPUT}, _Out_ uint64_t *gas`),
  gasByHash: declare('int', 'required_gas_by_hash', `uint32_t version, ${INPUT}, _Out_ uint64_t *gas`),
  run: declare('int', 'run', `void *precompile, ${INPUT}, _Out_ uint8_t *word`),
  runByHash: declare('int', 'run_by_hash',
    `void *precompile, ${INPUT}, lookup *lookup, void *host, _Out_ uint8_t *word`),
};

function check(status) {
  if (status !== OK) throw new Error(`the precompile met a local fault, status ${status}`);
}

function quote(requiredGas, input) {
  const gas = [0];
  check(requiredGas(GAS_VERSION, input, input.length, gas));
  return BigInt(gas[0]);
}

export const requiredGas = (input) => quote(c.gas, input);
export const requiredGasByHash = (input) => quote(c.gasByHash, input);

export class Precompile {
  #handle;

  constructor(cacheBytes) {
    const made = [null];
    check(c.create(cacheBytes, made));
    [this.#handle] = made;
  }

  free() {
    c.free(this.#handle);
    this.#handle = null;
  }

  get cachedBytes() {
    return Number(c.cachedBytes(this.#handle));
  }

  verify(input) {
    const word = new Uint8Array(32);
    check(c.run(this.#handle, input, input.length, word));
    return word;
  }

  // `readKey(hash)` promises the bytes that the state holds under the hash, if any. A C callback
  // cannot wait for that, so a first call only notes the hash and fails, before any real work.
  async verifyByHash(input, readKey) {
    const word = new Uint8Array(32);
    const run = (lookup) => c.runByHash(this.#handle, input, input.length, lookup, null, word);

    let wanted;
    let status = run((_host, hash) => {
      wanted = koffi.decode(hash, 'uint8_t', 32);
      return 0;
    });
    if (status === HOST_FAILED) {
      const stored = await readKey(wanted);
      status = run((_host, _hash, key, size) => {
        if (stored?.length !== Number(size)) return ABSENT;
        koffi.encode(key, 'uint8_t', stored, stored.length);
        return FOUND;
      });
    }
    check(status);
    return word;
  }
}

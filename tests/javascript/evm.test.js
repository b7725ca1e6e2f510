// The precompile in a real EVM, called by real contracts, on another implementation's signatures.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';

import { Address, bytesToBigInt, createAddressFromBigInt } from '@ethereumjs/util';
import { sha256 } from '@noble/hashes/sha2.js';
import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';

import { BY_HASH, Chain, SOURCES, WITH_KEY } from '../../examples/evm/chain.js';
import { requiredGas, requiredGasByHash } from '../../examples/evm/precompile.js';
import { compile } from '../../examples/evm/solidity.js';

const { KeyRegistry, Notary, Probe } = compile(...SOURCES, new URL('Probe.sol', import.meta.url));
const AMPLE = 1_000_000n;
const IDENTITY = createAddressFromBigInt(4n);

const wordsOf = (bytes) =>
  Array.from({ length: bytes.length / 32 }, (_, i) => bytesToBigInt(bytes.subarray(32 * i, 32 * i + 32)));

function inputOf(set, ...fields) {
  return Buffer.concat([Buffer.of(set), ...fields.flatMap((field) => {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(field.length);
    return [length, field];
  })]);
}

const altered = (bytes) => Buffer.from(bytes).fill(bytes.at(-1) ^ 1, bytes.length - 1);

// A new chain with the contracts on it, which lasts as long as the test `t`.
async function setUp(t, options) {
  const chain = await Chain.create(options);
  t.after(() => chain.precompile.free());
  const probe = await chain.deploy(Probe);
  chain.registry = new Address((await probe.call('registry')).output.subarray(12));

  const send = async (...call) => {
    const { error, output } = await probe.call(...call);
    assert.equal(error, undefined);
    return wordsOf(output);
  };
  // The identity precompile costs 15 gas for no input, which shows the probe's own share.
  const overhead = (await send('probe', IDENTITY.bytes, Buffer.of(), AMPLE))[3] - 15n;
  const staticcall = async (target, input, allowance = AMPLE) => {
    const [success, size, word, spent] = await send('probe', target.bytes, input, allowance);
    return { success, size, word, charged: spent - overhead };
  };
  return { chain, send, staticcall };
}

const answer = (word, charged) => ({ success: 1n, size: 32n, word, charged });

for (const [set, scheme] of [[44, ml_dsa44], [65, ml_dsa65], [87, ml_dsa87]]) {
  describe(`ML-DSA-${set}`, () => {
    const { publicKey, secretKey } = scheme.keygen(new Uint8Array(32).fill(set));
    const hash = sha256(publicKey);
    const sign = (message, context) => scheme.sign(message, secretKey, { context, extraEntropy: false });

    const [context, message] = [Buffer.from('sample'), Buffer.from('Pay Zoë 12.50.')];
    const signature = sign(message, context);
    const byHash = inputOf(set, hash, signature, context, message);
    const forms = [
      { name: 'key', target: WITH_KEY, price: requiredGas, input: inputOf(set, publicKey, signature, context, message) },
      { name: 'hash', target: BY_HASH, price: requiredGasByHash, input: byHash },
    ];

    for (const { name, target, price, input } of forms) {
      test(`by ${name}: the stored sample is this input`, () => {
        assert.deepEqual(readFileSync(new URL(`../samples/precompile/${set}-${name}.bin`, import.meta.url)), input);
      });

      test(`by ${name}: each input gets its word for exactly required_gas`, async (t) => {
        const { send, staticcall } = await setUp(t);
        await send('add', publicKey);
        assert.deepEqual(await staticcall(target, input), answer(1n, price(input)));
        for (const bad of [altered(input), input.subarray(0, -1), Buffer.concat([input, input]), Buffer.of()]) {
          assert.deepEqual(await staticcall(target, bad), answer(0n, price(bad)));
        }
      });

      test(`by ${name}: one gas too few buys nothing`, async (t) => {
        const { chain, send, staticcall } = await setUp(t);
        await send('add', publicKey);
        const gas = price(input);
        assert.deepEqual(await staticcall(target, input, gas - 1n), { success: 0n, size: 0n, word: 0n, charged: gas - 1n });
        assert.equal(chain.precompile.cachedBytes, 0);
        assert.deepEqual(await staticcall(target, input, gas), answer(1n, gas));
      });

      test(`by ${name}: cold, warm and cacheless nodes agree on word and gas`, async (t) => {
        for (const cacheBytes of [0, 64 << 20]) {
          const { chain, send, staticcall } = await setUp(t, { cacheBytes });
          await send('add', publicKey);
          for (let use = 0; use < 3; ++use) {
            assert.deepEqual(await staticcall(target, input), answer(1n, price(input)));
          }
          assert.equal(chain.precompile.cachedBytes > 10 * publicKey.length, cacheBytes > 0);
        }
      });
    }

    test('a key verifies only while it is registered, though it stays cached', async (t) => {
      const { chain, send, staticcall } = await setUp(t);
      const expectWord = async (word) =>
        assert.deepEqual(await staticcall(BY_HASH, byHash), answer(word, requiredGasByHash(byHash)));
      await expectWord(0n);
      await send('add', publicKey);
      await expectWord(1n);
      await expectWord(1n);
      await send('remove', hash);
      await expectWord(0n);
      assert.ok(chain.precompile.cachedBytes > 10 * publicKey.length);
    });

    test('a key whose registration was reverted does not verify, though it stays cached', async (t) => {
      const { chain, send } = await setUp(t);
      assert.deepEqual(await send('aroundRevert', publicKey, BY_HASH.bytes, byHash), [1n, 0n]);
      assert.ok(chain.precompile.cachedBytes > 10 * publicKey.length);
    });

    test('a node that cannot read its state stops, and the contract sees nothing', async (t) => {
      const { chain, send, staticcall } = await setUp(t);
      await send('add', publicKey);
      t.mock.method(chain.evm.stateManager, 'getStorage', () => Promise.reject(new Error('the disk is gone')));
      await assert.rejects(staticcall(BY_HASH, byHash), /the disk is gone/);
    });

    test('the notary records what was signed for it, and nothing else', async (t) => {
      const { chain, send } = await setUp(t);
      await send('add', publicKey);
      const notary = await chain.deploy(Notary);
      for (const [method, key] of [['attest', publicKey], ['attestByHash', hash]]) {
        const statement = Buffer.from(method);
        const attest = async (...values) => (await notary.call(method, set, key, ...values)).error;
        const attested = async () => wordsOf((await notary.call('attested', hash, statement)).output);
        const good = sign(statement, Buffer.from('example notary'));
        assert.equal(await attest(good, altered(statement)), 'refused');
        assert.equal(await attest(sign(statement, context), statement), 'refused');
        assert.equal(await attest(Buffer.concat([good, Buffer.of(0)]), statement), 'refused');
        assert.deepEqual(await attested(), [0n]);
        assert.equal(await attest(good, statement), undefined);
        assert.deepEqual(await attested(), [1n]);
      }
    });
  });
}

test('only its owner changes a registry', async (t) => {
  const { chain } = await setUp(t);
  const registry = chain.at(chain.registry, KeyRegistry);
  assert.equal((await registry.call('add', Buffer.of(1))).error, 'not the owner');
  assert.equal((await registry.call('remove', 1)).error, 'not the owner');
});

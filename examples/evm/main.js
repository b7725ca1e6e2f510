// A contract checks ML-DSA signatures through the precompile. See docs/precompile.md.
//   TWINSEAL_LIBRARY=build/src/libtwinseal.so.0 node examples/evm/main.js
import { sha256 } from '@noble/hashes/sha2.js';
import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';

import { Chain, SOURCES } from './chain.js';
import { compile } from './solidity.js';

async function show(step, expected, transaction) {
  const { error = 'done', gas } = await transaction;
  console.log(`  ${step.padEnd(36)}${error.padEnd(8)}${gas.toLocaleString('en').padStart(9)} gas`);
  if (error !== expected) throw new Error(`that should have been "${expected}"`);
}

const { KeyRegistry, Notary } = compile(...SOURCES);
const chain = await Chain.create();
const registry = await chain.deploy(KeyRegistry);
const notary = await chain.deploy(Notary);
chain.registry = registry.address;

for (const [set, scheme] of [[44, ml_dsa44], [65, ml_dsa65], [87, ml_dsa87]]) {
  const { publicKey, secretKey } = scheme.keygen();
  const hash = sha256(publicKey);
  const signed = (text) => {
    const statement = Buffer.from(text);
    return [scheme.sign(statement, secretKey, { context: Buffer.from('example notary') }), statement];
  };

  console.log(`ML-DSA-${set}`);
  const [signature, statement] = signed('lot 1 passed');
  await show('attest, with the key', 'done', notary.call('attest', set, publicKey, signature, statement));
  await show('attest something else', 'refused',
    notary.call('attest', set, publicKey, signature, Buffer.from('lot 1 failed')));

  const attestByHash = (text) => notary.call('attestByHash', set, hash, ...signed(text));
  await show('attest by hash, unregistered', 'refused', attestByHash('lot 2 passed'));
  await show('register the key', 'done', registry.call('add', publicKey));
  await show('attest by hash', 'done', attestByHash('lot 2 passed'));
  await show('remove the key', 'done', registry.call('remove', hash));
  await show('attest by hash, with the key cached', 'refused', attestByHash('lot 3 passed'));
}
console.log(`The node's cache holds ${chain.precompile.cachedBytes.toLocaleString('en')} bytes.`);
chain.precompile.free();

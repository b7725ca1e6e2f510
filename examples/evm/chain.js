// An EVM with both forms of the precompile, and a registry of keys for the second.
import { Common, Hardfork, Mainnet } from '@ethereumjs/common';
import { createEVM, EVMError } from '@ethereumjs/evm';
import { Address, concatBytes, createAddressFromBigInt, setLengthLeft } from '@ethereumjs/util';
import { keccak_256 } from '@noble/hashes/sha3.js';

import { Precompile, requiredGas, requiredGasByHash } from './precompile.js';
import { revertMessage } from './solidity.js';

export const WITH_KEY = createAddressFromBigInt(0x7501n);
export const BY_HASH = createAddressFromBigInt(0x7502n);

export const SOURCES = ['MlDsa.sol', 'KeyRegistry.sol', 'Notary.sol'].map((name) => new URL(name, import.meta.url));

const SENDER = createAddressFromBigInt(0xa11cen);

// Charges first. What `run` throws ends the whole execution, as a local fault must.
const metered = (price, run) => async ({ data, gasLimit }) => {
  const gas = price(data);
  if (gas <= gasLimit) return { executionGasUsed: gas, returnValue: await run(data) };
  return {
    executionGasUsed: gasLimit,
    returnValue: new Uint8Array(),
    exceptionError: new EVMError(EVMError.errorMessages.OUT_OF_GAS),
  };
};

export class Chain {
  // The account whose storage maps the hash of a key to the account that holds it.
  registry;

  static async create({ cacheBytes = 64 << 20 } = {}) {
    const chain = new Chain();
    const precompile = new Precompile(cacheBytes);
    const readKey = (hash) => chain.#readKey(hash);
    chain.precompile = precompile;
    chain.evm = await createEVM({
      common: new Common({ chain: Mainnet, hardfork: Hardfork.Prague }),
      customPrecompiles: [
        { address: WITH_KEY, function: metered(requiredGas, (input) => precompile.verify(input)) },
        { address: BY_HASH, function: metered(requiredGasByHash, (input) => precompile.verifyByHash(input, readKey)) },
      ],
    });
    return chain;
  }

  // This reads the live state, so it sees what the running transaction has added or reverted.
  async #readKey(hash) {
    const state = this.evm.stateManager;
    const slot = keccak_256(concatBytes(hash, new Uint8Array(32)));
    const holder = await state.getStorage(this.registry, slot);
    if (holder.length === 0) return undefined;
    return (await state.getCode(new Address(setLengthLeft(holder, 20)))).subarray(1);
  }

  async deploy(contract) {
    const { address, error } = await this.#transact({ data: contract.bytecode });
    if (error) throw new Error(`cannot deploy: ${error}`);
    return this.at(address, contract);
  }

  at(address, contract) {
    const call = (method, ...values) => this.#transact({ to: address, data: contract.calldata(method, values) });
    return { address, call };
  }

  // The gas is that of execution alone, without a transaction's own price or its calldata's.
  async #transact(message) {
    await this.evm.journal.cleanup();
    this.evm.stateManager.originalStorageCache.clear();
    for (const { bytes } of [WITH_KEY, BY_HASH]) this.evm.journal.addWarmedAddress(bytes);
    const { createdAddress, execResult } = await this.evm.runCall({ caller: SENDER, gasLimit: 10_000_000n, ...message });
    const { exceptionError, executionGasUsed, returnValue } = execResult;
    return {
      address: createdAddress,
      output: returnValue,
      gas: executionGasUsed,
      error: exceptionError && (revertMessage(returnValue) || exceptionError.error),
    };
  }
}

// Compiles Solidity, and encodes the few kinds of argument that these contracts take.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

import { bigIntToBytes, concatBytes, hexToBytes, setLengthLeft, setLengthRight } from '@ethereumjs/util';
import solc from 'solc';

// The contracts in the files at these URLs, by name.
export function compile(...urls) {
  const sources = urls.map((url) => [basename(fileURLToPath(url)), { content: readFileSync(url, 'utf8') }]);
  const output = JSON.parse(solc.compile(JSON.stringify({
    language: 'Solidity',
    sources: Object.fromEntries(sources),
    settings: {
      evmVersion: 'prague',
      optimizer: { enabled: true },
      outputSelection: { '*': { '*': ['evm.bytecode.object', 'evm.methodIdentifiers'] } },
    },
  })));
  if (output.errors) throw new Error(output.errors.map((error) => error.formattedMessage).join(''));
  const contracts = Object.values(output.contracts).flatMap(Object.entries);
  return Object.fromEntries(contracts.map(([name, { evm }]) => [name, new Contract(evm)]));
}

const wordOf = (value) =>
  setLengthLeft(value instanceof Uint8Array ? value : bigIntToBytes(BigInt(value)), 32);

class Contract {
  #selectors;

  constructor({ bytecode, methodIdentifiers }) {
    this.bytecode = hexToBytes(`0x${bytecode.object}`);
    this.#selectors = methodIdentifiers;
  }

  // Each parameter is `bytes`, or fits in a word.
  calldata(method, values) {
    const signature = Object.keys(this.#selectors).find((each) => each.startsWith(`${method}(`));
    const types = signature.slice(method.length + 1, -1).split(',');
    let tail = new Uint8Array();
    const heads = values.map((value, i) => {
      if (types[i] !== 'bytes') return wordOf(value);
      const offset = 32 * values.length + tail.length;
      tail = concatBytes(tail, wordOf(value.length), setLengthRight(value, 32 * Math.ceil(value.length / 32)));
      return wordOf(offset);
    });
    return concatBytes(hexToBytes(`0x${this.#selectors[signature]}`), ...heads, tail);
  }
}

// The message in what `require` reverts with: a selector, an offset, a length, and padded text.
export const revertMessage = (data) => Buffer.from(data.subarray(4 + 64)).toString().replace(/\0+$/, '');

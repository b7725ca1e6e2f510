// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

import {KeyRegistry} from "KeyRegistry.sol";

/// Shows a precompile as a contract sees it. It owns a registry, to change in mid-transaction.
contract Probe {
    KeyRegistry public immutable registry = new KeyRegistry();

    /// `spent` includes the same few instructions, whatever the target and the input.
    function probe(address target, bytes memory input, uint256 allowance)
        public view returns (bool success, uint256 size, uint256 word, uint256 spent)
    {
        require(target.balance == 0); // Makes the address warm.
        assembly {
            mstore(0, 0)
            spent := gas()
            success := staticcall(allowance, target, add(input, 32), mload(input), 0, 32)
            spent := sub(spent, gas())
            size := returndatasize()
            word := mload(0)
        }
    }

    function add(bytes calldata key) external {
        registry.add(key);
    }

    function remove(bytes32 keyHash) external {
        registry.remove(keyHash);
    }

    /// The words from inside a call that adds the key and then reverts, and from after it.
    function aroundRevert(bytes calldata key, address target, bytes calldata input)
        external returns (uint256 inside, uint256 afterwards)
    {
        try this.addAndRevert(key, target, input) {} catch (bytes memory reason) {
            inside = abi.decode(reason, (uint256));
        }
        (,, afterwards,) = probe(target, input, gasleft());
    }

    function addAndRevert(bytes calldata key, address target, bytes calldata input) external {
        registry.add(key);
        probe(target, input, gasleft()); // The second use expands the key.
        (,, uint256 word,) = probe(target, input, gasleft());
        assembly {
            mstore(0, word)
            revert(0, 32)
        }
    }
}

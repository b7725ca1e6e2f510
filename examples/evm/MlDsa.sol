// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

/// Calls the two precompiles. Their addresses are the chain's choice: see chain.js.
library MlDsa {
    address private constant WITH_KEY = address(0x7501);
    address private constant BY_HASH = address(0x7502);

    /// `set` is 44, 65 or 87.
    function verify(uint8 set, bytes memory key, bytes memory signature, bytes memory context, bytes memory message)
        internal view returns (bool)
    {
        return ask(WITH_KEY, abi.encodePacked(set, field(key), field(signature), field(context), field(message)));
    }

    /// `keyHash` is the sha256 of a key in the chain's registry.
    function verifyByHash(uint8 set, bytes32 keyHash, bytes memory signature, bytes memory context, bytes memory message)
        internal view returns (bool)
    {
        return ask(BY_HASH, abi.encodePacked(set, uint32(32), keyHash, field(signature), field(context), field(message)));
    }

    function field(bytes memory value) private pure returns (bytes memory) {
        return abi.encodePacked(uint32(value.length), value);
    }

    /// Running out of gas is no verdict, nor is the empty reply of a chain without the precompile.
    function ask(address precompile, bytes memory input) private view returns (bool) {
        (bool success, bytes memory word) = precompile.staticcall(input);
        require(success && word.length == 32, "no verdict");
        return abi.decode(word, (uint256)) == 1;
    }
}

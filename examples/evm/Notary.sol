// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

import {MlDsa} from "MlDsa.sol";

/// Records which keys have signed which statements.
contract Notary {
    /// A contract that moves value would also sign the chain's id, its own address and a nonce.
    bytes private constant CONTEXT = "example notary";

    mapping(bytes32 keyHash => mapping(bytes statement => bool)) public attested;

    function attest(uint8 set, bytes memory key, bytes memory signature, bytes memory statement) external {
        require(MlDsa.verify(set, key, signature, CONTEXT, statement), "refused");
        attested[sha256(key)][statement] = true;
    }

    function attestByHash(uint8 set, bytes32 keyHash, bytes memory signature, bytes memory statement) external {
        require(MlDsa.verifyByHash(set, keyHash, signature, CONTEXT, statement), "refused");
        attested[keyHash][statement] = true;
    }
}

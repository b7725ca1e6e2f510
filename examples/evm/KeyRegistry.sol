// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

/// The keys that the second precompile can find. Each is kept as the code of an account, so that a
/// lookup reads one slot and one account, and not 41 to 81 slots.
contract KeyRegistry {
    /// The host reads this mapping directly, and relies on its being in slot 0.
    mapping(bytes32 keyHash => address) private holders;
    address private immutable owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    function add(bytes calldata key) external onlyOwner {
        holders[sha256(key)] = address(new KeyHolder(key));
    }

    function remove(bytes32 keyHash) external onlyOwner {
        delete holders[keyHash];
    }
}

/// Its code is STOP, so that it can never run, and then the key.
contract KeyHolder {
    constructor(bytes memory key) {
        bytes memory code = bytes.concat(hex"00", key);
        assembly {
            return(add(code, 32), mload(code))
        }
    }
}

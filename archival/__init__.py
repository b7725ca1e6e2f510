"""A verifier for everything that twinseal signs, which needs only Python 3.9.

Run it as `python3 -m archival` from the folder above this one. It shares no code with the C++
library, handles no secret, and prefers being read to being fast. Each module uses only those before
it here:

    verdicts                    what an item is given, and `require`, through which checks fail
    blake3, ed25519, mldsa      the primitives, each from its standard
    keys, composite             public keys and their files; the two signatures as one
    jcs, times, shapes, lines   canonical JSON; instants; tables of members; items of an input
    signatures                  the signature members and steps that all families share
    trust, policy, keylog       whose signatures count, and when
    chains, merkle              what ties items to one another
    records, files, claims      the families that are signed as JSON
    groups, binary, content     a group; the binary form; the objects' own bytes
    receipts                    a stream of groups and objects
    arguments, command          the command line, files and output

"WAI" is the extension Hybrid Signatures (Ed25519 with ML-DSA-65), of
Transaction-Science/open-standards.
"""

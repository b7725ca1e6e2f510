"""Makes corpus.json, byte for byte: see docs/conformance.md.

Each case states its verdicts from the rules, and no verifier is run to get them. Only arithmetic
comes from `archival`: the curve, the NTT, bit packing and BLAKE3. Messages, encodings and canonical
forms are written out again here, so that a slip in either place shows.
"""

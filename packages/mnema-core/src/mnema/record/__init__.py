"""The bytes on disk: canonical form, hashes, keys, tails. docs/format.md is the specification."""

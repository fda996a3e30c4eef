"""The bytes on disk: canonical form, hashes, keys, tails. See docs/reference/format.md."""

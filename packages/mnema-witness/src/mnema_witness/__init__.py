"""Outside timestamps and signatures for the record. See docs/guides/witness.md."""

"""Outside timestamps and signatures for mnema's record."""

"""What a record means: state machines, the fold and path addresses. No I/O."""

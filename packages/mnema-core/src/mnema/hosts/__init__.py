"""What host adapters are built from."""

"""What a shell command plainly runs and writes, found without running it."""

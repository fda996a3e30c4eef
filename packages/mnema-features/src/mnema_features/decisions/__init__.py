"""Recording, accepting, rejecting and superseding decisions."""

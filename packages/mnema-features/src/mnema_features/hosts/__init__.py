"""Installing mnema into agent hosts, and taking it out."""

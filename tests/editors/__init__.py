"""A package, so that the one browser closes before any other test needs an event loop."""

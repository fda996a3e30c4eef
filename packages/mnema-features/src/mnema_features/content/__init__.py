"""Rules about what a file may hold, and what it must."""

REFUSES, ASKS, REQUIRES = "refuses-content", "asks-about-content", "requires-content"

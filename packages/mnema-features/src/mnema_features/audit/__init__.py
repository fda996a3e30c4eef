"""Questions asked of the whole record. Each answer is bounded, and counts what it left out."""

MAX_RESULTS = 100

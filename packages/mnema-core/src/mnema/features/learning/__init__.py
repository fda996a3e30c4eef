"""The learning loop: corrections become skills, behind a gate. No model takes part."""

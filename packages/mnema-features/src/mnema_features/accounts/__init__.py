"""Linking an identity to GitHub, Sigstore or an SSH key, and checking who signed the record."""

# Within a project's `.mnema` folder: the people whom `mnema ci` lets change guards.
SIGNERS_FILE = "allowed_signers"

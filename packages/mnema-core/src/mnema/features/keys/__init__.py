"""Managing keys: joining an identity, leaving it, a backup key and a passphrase."""

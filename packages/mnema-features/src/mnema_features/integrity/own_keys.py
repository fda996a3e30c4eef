"""The private keys that this mnema home can mend a tail with."""

from mnema.record import keyring
from mnema.record.keys import Signer
from mnema.sdk import places


class OwnKeys:
    """The person's key and their spare ones. Each is unlocked only when it is needed."""

    def __init__(self) -> None:
        folders = (places.home("identity", name) for name in ("keys", "spare"))
        found = (file for folder in folders for file in keyring.key_files(folder))
        self._files = {keyring.named(file): file for file in found}
        self._loaded: dict[str, Signer] = {}

    def __contains__(self, fingerprint: str) -> bool:
        return fingerprint in self._files

    def __getitem__(self, fingerprint: str) -> Signer:
        if fingerprint not in self._loaded:
            self._loaded[fingerprint] = keyring.load(self._files[fingerprint])
        return self._loaded[fingerprint]

    def make_spare(self) -> Signer:
        """A new key, kept so that what it signs can still be retracted from this machine."""
        made = Signer()
        self._files[made.fingerprint] = keyring.store(places.home("identity", "spare"), made)
        self._loaded[made.fingerprint] = made
        return made

"""Verifying a record, and mending one that git or an editor broke."""

from mnema.sdk import places

SIGNED_FOLDERS = (f"{places.FOLDER}/keys", f"{places.FOLDER}/tails")

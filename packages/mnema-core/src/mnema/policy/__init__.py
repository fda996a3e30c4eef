"""The judge: what the record and the plugins say of a change."""

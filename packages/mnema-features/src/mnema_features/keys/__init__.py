"""Enrolling, revoking, backing up and protecting signing keys."""

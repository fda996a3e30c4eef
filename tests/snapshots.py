"""Everything about the files in a folder that an uninstall must leave as it found it."""

import os


def snapshot(root, skip=(".mnema", ".git")):
    """Each path's link target, or its mode with its bytes. Of `.git`, only info/exclude."""
    paths = [path for path in [root / ".git/info/exclude"] if path.exists()]
    for folder, folders, names in os.walk(root):
        folders[:] = (name for name in folders if name not in skip)
        paths += (root / folder / name for name in (*folders, *names) if name not in skip)
    return {path.relative_to(root).as_posix(): _state(path) for path in paths}


def _state(path):
    if path.is_symlink():
        return os.readlink(path)
    return oct(path.stat().st_mode), path.read_bytes() if path.is_file() else None

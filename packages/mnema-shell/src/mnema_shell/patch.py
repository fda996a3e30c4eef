"""The `apply_patch` format, which models send through a tool or through the shell."""

HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def patch_paths(patch: str) -> tuple[str, ...]:
    """Every path that an `apply_patch` text adds, changes, moves or deletes."""
    lines = (line.strip() for line in patch.split("\n") if "***" in line)
    paths = (line.partition(":")[2].strip() for line in lines if line.startswith(HEADERS))
    return tuple(dict.fromkeys(filter(None, paths)))

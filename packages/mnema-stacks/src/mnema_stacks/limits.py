"""How large a stack may be."""

from mnema.sdk import errors

MAX_FILES, MAX_BYTES, MAX_PATH_BYTES = 2_000, 64 << 20, 240
# Files and folders together.
MAX_ENTRIES = 5_000
# An archive also holds a header for each entry.
MAX_ARCHIVE_BYTES = MAX_BYTES + (8 << 20)
# stack.json, a decision's file, and the front matter of any file.
MAX_PARSED_BYTES = 64 << 10
MAX_DECISIONS = 100


def exceeded(what: str, limit: str) -> errors.LimitError:
    return errors.LimitError(f"{what} is over the limit of {limit}; make it smaller")


def check_size(files: int, size: int) -> None:
    """Raise if a stack has too many files, or too many bytes in them."""
    if files > MAX_FILES:
        raise exceeded("the stack", f"{MAX_FILES:,} files")
    if size > MAX_BYTES:
        raise exceeded("the stack", f"{MAX_BYTES >> 20} MiB")


def check_entries(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise exceeded("the stack", f"{MAX_ENTRIES:,} files and folders")

"""sqlite3 without its adapters for dates, which cost a tenth of a bare interpreter start."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3

__all__ = ["sqlite3"]

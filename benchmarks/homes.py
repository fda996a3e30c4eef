"""How the record grows when every write comes from a home of its own, as from containers."""

import shutil
import tempfile
from pathlib import Path

from bench import table
from teams import Checkout

MARKS = (10, 100, 500, 1000)


def main() -> None:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        project, home = Checkout(Path(folder)), Path(folder, "throwaway")
        project.mnema("init", "-y")
        # The index is shared only to save time.
        project.env |= {"HOME": str(home), "MNEMA_CACHE_DIR": str(Path(folder, "cache"))}
        for number in range(1, MARKS[-1] + 1):
            project.mnema("decision", "record", f"Decision {number}", "Why.")
            shutil.rmtree(home)
            if number in MARKS:
                stored = project.root.glob(".mnema/*/**/*")
                size = sum(file.stat().st_size for file in stored if file.is_file())
                rows[f"{number:,} homes"] = [f"{size / 1000:,.0f} kB", f"{size / number:,.0f}"]
    table(["The record", "Bytes for each home"], rows)

"""Runs the benchmarks, and prints a Markdown table for each.

docs/explanation/performance.md explains them.
"""

import argparse
from pathlib import Path

import closeness
import compare
import content
import editor
import globs
import homes
import relevance
import sessions
import shell
import speed
import teams


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="speed|sessions|shell|globs|content|editor|recall|meaning|teams|homes",
    )
    parser.add_argument("--records", nargs="+", default=speed.RECORDS, metavar="EVENTS[:TAILS]")
    parser.add_argument("--runs", type=int, default=21, help="timings behind each median")
    parser.add_argument(
        "--against", type=Path, metavar="BIN", help="compare with this installation"
    )
    parser.add_argument("--sets", nargs="+", default=[*relevance.SETS, "adrs"], help="for recall")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="also recall with this model")
    options = parser.parse_args()
    if options.against:
        compare.main(options.against.resolve(), options.runs)
        return
    parts = {
        "speed": lambda: speed.main(options.records, options.runs),
        "sessions": lambda: sessions.main(options.runs),
        "shell": lambda: shell.main(options.runs),
        "globs": lambda: globs.main(options.runs),
        "content": lambda: content.main(options.runs),
        "editor": lambda: editor.main(options.runs),
        "recall": lambda: relevance.main(options.sets, options.model),
        "meaning": lambda: closeness.main(options.runs),
        "teams": teams.main,
        "homes": homes.main,
    }
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no benchmark {unknown.pop()}")
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()

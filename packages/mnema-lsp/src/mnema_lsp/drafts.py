"""A decision typed into a file, since the protocol gives a server no way to ask for text."""

import os
from pathlib import Path

from mnema.sdk import Actor, MnemaError, Project, files, new_id, text
from mnema.sdk.results import WriteResult
from mnema_lsp import acts, operations, own_files
from mnema_lsp.own_files import About

ACTION = "Record this decision"


def start(project: Project, address: str, refused: str = "") -> str:
    """Write a blank draft about an address, which may refuse a text there. Returns its URI."""
    does = f"refuses `{acts.pattern_for(refused)}` in" if refused else "governs"
    subject = text.line(f"A decision that {does} {address}").replace("--", "- -")
    instructions = (
        f"<!-- {subject}\n"
        "     Write under each heading, and keep the headings' lines.\n"
        f'     Then run the code action "{ACTION}". It binds once it is accepted. -->'
    )
    about = About("draft", project.require().root, new_id(), address, refused)
    return Path(own_files.write(about, "draft.md", operations.blank_draft(instructions))).as_uri()


def submit(project: Project, actor: Actor, path: str, typed: str) -> WriteResult:
    """Record what was typed in a draft, which is then an ordinary file."""
    if not (about := own_files.about(path)) or about.kind != "draft":
        raise MnemaError("this file is no draft of a decision, or it is recorded already")
    texts = operations.read_draft(typed)
    done = acts.record(project, actor, texts, about.path, refused=about.refused)
    # The file stays, since an editor complains of an open one that is gone.
    files.remove(os.path.join(os.path.dirname(path), own_files.NOTE))
    return done

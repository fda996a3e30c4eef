"""Which commands a person has trusted in this clone.

That is kept outside the record, since a signature is no consent: any key may write to a record.
"""

import os
from hashlib import sha256

from mnema.sdk import MnemaError, Project, files, places


def is_trusted(project: Project, command: str) -> bool:
    return os.path.isfile(_file(project, command))


def set_trusted(project: Project, command: str, trusted: bool) -> bool:
    """Trust a command, or stop trusting it. False if that was so already."""
    if is_trusted(project, command) == trusted:
        return False
    try:
        if trusted:
            files.write(_file(project, command), f"{command}\n".encode(), mode=0o600)
        else:
            files.remove(_file(project, command))
    except OSError as error:
        raise MnemaError(f"cannot write {error.filename}: {error.strerror}; mend that") from None
    return True


def files_of(project: Project) -> list[str]:
    """The files that hold this project's trust, found without reading its record."""
    folder = os.path.dirname(_file(project, ""))
    paths = (os.path.join(folder, name) for name in files.names(folder))
    return [path for path in paths if path == _file(project, (files.read_text(path) or "")[:-1])]


def _file(project: Project, command: str) -> str:
    """In git's own folder, which no commit can fill. A project with none uses the mnema home."""
    if git := project.git:
        folder, where = os.path.join(git.common, "mnema"), os.path.relpath(project.root, git.top)
    else:
        folder, where = places.home(), project.root
    name = sha256(ascii([where, command]).encode()).hexdigest()
    return os.path.join(folder, ".trusted-checks", name)

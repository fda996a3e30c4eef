"""The trees that `mnema witness` works on, and the checkpoints in them that need a stamp."""

from collections.abc import Callable

from attrs import Factory, define

from mnema.sdk import MnemaError, Project, errors
from mnema.sdk.checkpoints import Checkpoint, signed_tree
from mnema_witness import stamp_files
from mnema_witness.coverage import Coverage
from mnema_witness.stamp_files import StampFile, StampWriter


@define
class Stamped:
    """The files that were written, and what went wrong on the way.

    `pending` counts the proofs that still wait for Bitcoin. `ok` is false if something that needed
    a stamp got none.
    """

    ok: bool = True
    files: list[str] = Factory(list)
    pending: int = 0
    warnings: list[str] = Factory(list)

    def warn(self, warning: object) -> None:
        if str(warning) not in self.warnings:
            self.warnings.append(str(warning))


def writers(project: Project, with_global: bool, ts_names: bool) -> list[StampWriter]:
    """One for the project's main tree, and perhaps the global one. Each must be fully signed."""
    scopes = [str(project.main_scope)] if project.exists else []
    scopes += ["global"] if with_global and "global" in project.scopes() else []
    if not scopes:
        raise errors.NoProjectError(project.root)
    found = []
    for scope in scopes:
        tree = signed_tree(project.paths[scope])
        if tree.level != "fully-signed":
            raise MnemaError(
                f"the {scope} tree is {tree.level}, and only a fully signed one is stamped; "
                "`mnema verify` says what to mend"
            )
        found.append(StampWriter(tree, scope == "public", ts_names))
    return found


def unstamped(
    writer: StampWriter, kind: str, counts: Callable[[StampFile, Checkpoint], object] | None
) -> list[Checkpoint]:
    """The fewest checkpoints whose stamps, with those that are there, vouch for the whole tree.

    A stamp is there if `counts` returns a true value for it. With None, no stamp is.
    Where the writer keeps the TypeScript mnema's names, every tail needs a stamp of its own.
    """
    coverage, stamped = Coverage(writer.tree), set()
    for stamp in filter(writer.heeds, stamp_files.stamps(writer.tree, kind)):
        try:
            if counts and stamp.checkpoint and counts(stamp, stamp.checkpoint):
                coverage.add(stamp.checkpoint)
                stamped.add(stamp.checkpoint)
        except MnemaError:
            continue
    heads = [own[-1] for own in writer.tree.checkpoints.values() if own]
    if writer.ts_names:
        return [head for head in heads if head not in stamped]
    return [head for head in heads if not coverage.covers(head) and not coverage.is_cited(head)]

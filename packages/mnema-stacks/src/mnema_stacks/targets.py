"""Where a stack is installed: in one of the three trees, or in a folder of a person's own."""

import os

from attrs import frozen

from mnema.sdk import MnemaError, Project, environment


@frozen
class Target:
    """The hosts' folders count from `base`. Receipts go in `store`, which counts from `tree`.

    A folder of a person's own has no `scope`, and nothing is recorded of it.
    """

    scope: str | None
    base: str
    tree: str
    store: str = "stacks"

    @property
    def options(self) -> list[str]:
        """The words that name it in a command."""
        return ["--scope", self.scope] if self.scope else ["--to", self.base]

    def receipt(self, name: str) -> str:
        return f"{self.store}/{name}.json"

    def copy(self, name: str) -> str:
        return f"{self.store}/{name}.stack"


def choose(project: Project, scope: str | None = None, to: str | None = None) -> Target:
    """The target that the options name, or else the project's main tree."""
    if to is not None:
        if scope:
            raise MnemaError("--scope and --to each say where; give one")
        if os.path.islink(os.path.abspath(to)) or os.path.isfile(to):
            raise MnemaError(f"{to} is a link or a file; give --to a folder")
        return Target(None, os.path.realpath(to), os.path.realpath(to), ".mnema-stacks")
    if not scope and not project.exists:
        raise MnemaError(
            "there is no project here; run `mnema init`, or give --scope global or --to FOLDER"
        )
    project.expect(scope := str(scope or project.main_scope))
    return _of_tree(project, scope)


def searched(project: Project, scope: str | None = None, to: str | None = None) -> list[Target]:
    """The target that the options name, or else every tree."""
    if scope or to is not None:
        return [choose(project, scope, to)]
    return [_of_tree(project, scope) for scope in project.paths]


def _of_tree(project: Project, scope: str) -> Target:
    home = os.path.realpath(environment().expand_home("~"))
    return Target(scope, home if scope == "global" else project.root, project.paths[scope])

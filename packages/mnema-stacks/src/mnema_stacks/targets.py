"""Where a stack is installed: in one of the three trees, or in a folder of a person's own."""

import os

from attrs import frozen

from mnema.sdk import MnemaError, Project, environment


@frozen
class Target:
    """The hosts' folders count from `base`. Receipts go in `store`, which counts from `tree`.

    A hook's approval is one person's, so it goes in `personal_tree`, which is never the public one.
    A folder of a person's own has no such tree and no `scope`, and nothing is recorded of it.
    """

    scope: str | None
    base: str
    tree: str
    store: str = "stacks"
    personal_tree: str = ""

    @property
    def options(self) -> list[str]:
        """The words that name it in a command."""
        return ["--scope", self.scope] if self.scope else ["--to", self.base]

    def receipt(self, name: str) -> str:
        return f"{self.store}/{name}.json"

    def copy(self, name: str) -> str:
        return f"{self.store}/{name}.stack"

    def approvals(self, name: str) -> str:
        return f"stack-hooks/{name}.json"

    def script(self, name: str, file: str) -> str:
        return f"stack-hooks/{name}/{file.removeprefix('hooks/')}"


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
    if to is not None and not os.path.lexists(to):
        raise MnemaError(f"there is no folder {to}; give --to the one that the stack was added to")
    if scope or to is not None:
        return [choose(project, scope, to)]
    return [_of_tree(project, scope) for scope in project.paths]


def _of_tree(project: Project, scope: str) -> Target:
    tree = project.paths[scope]
    if scope == "global":
        return Target(
            scope, os.path.realpath(environment().expand_home("~")), tree, personal_tree=tree
        )
    return Target(scope, project.root, tree, personal_tree=project.paths["private"])

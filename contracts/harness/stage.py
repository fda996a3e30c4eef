"""A host takes seconds to start, so each scene is played once and many contracts look at it."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

from harness.driver import Driver
from harness.host import Host
from harness.project import Project
from harness.sandbox import Sandbox


class Played(NamedTuple):
    session: Any
    """The scene's `Session`, or several where it starts a host more than once."""
    project: Project


class Stage:
    def __init__(self, driver: Driver, new_folder: Callable[[str], Path]) -> None:
        self.driver, self.new_folder = driver, new_folder
        self.played: dict[Hashable, Played | Exception] = {}

    def __call__(self, scene: Callable[..., Any], *arguments: Hashable) -> Played:
        """What came of `scene(host, *arguments)` in a new project. Contracts only read it."""
        key = scene, arguments
        if key not in self.played:
            root = self.new_folder(f"{self.driver.name}-{scene.__name__}").resolve()
            project = Project(root / "a project", Sandbox(root))
            try:
                self.played[key] = Played(scene(Host(self.driver, project), *arguments), project)
            except Exception as error:
                self.played[key] = error
        if isinstance(outcome := self.played[key], Exception):
            raise outcome
        return outcome

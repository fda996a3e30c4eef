"""Holds a pull request to the companions of its base."""

from collections.abc import Iterator

from mnema.plugin import Change
from mnema.sdk import Project, places, text, wording
from mnema.sdk.checks import Finding
from mnema_features.companions.groups import unmet


def unmet_companions(project: Project, changes: list[Change]) -> Iterator[Finding]:
    paths = [change.path for change in changes if not change.path.startswith(f"{places.FOLDER}/")]
    for item, changed, missing in unmet(project, paths):
        rule = f"{text.line(item.label, 40)} {wording.quote(item.title, 200)}"
        said = f"{rule} says that {', '.join(missing)} must change with {', '.join(changed)}"
        yield Finding("fail", said, code="companion", path=missing[0], item=item)

"""The doctor's check that each installed stack is as it was adopted."""

from collections.abc import Iterator

from mnema.sdk import Project
from mnema.sdk.checks import Finding
from mnema_stacks import inspecting, targets

MAX_FINDINGS = 5


def installed_stacks(project: Project) -> Iterator[Finding]:
    # Other checks report a tree that does not verify.
    sound = [one for one in targets.searched(project) if not project.problems(str(one.scope))]
    for stack in inspecting.survey(project, sound).stacks:
        named, found = f"{stack.installed_as} ({stack.scope})", stack.problems + stack.advice
        for one in found[:MAX_FINDINGS]:
            yield Finding("warn", f"{named}: {one.message}", one.fix, "stack", "stacks")
        if more := found[MAX_FINDINGS:]:
            fix = f"mnema stack show {stack.installed_as} --scope {stack.scope}"
            yield Finding("warn", f"{named}: and {len(more):,} more", fix, "stack", "stacks")
        if not found:
            yield Finding("ok", f"{named} is as it was adopted", code="stack", about="stacks")

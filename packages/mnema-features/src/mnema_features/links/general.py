"""Tells the rules that were written for any project from those written for this one."""

from mnema.sdk import Item, Project

FROM_STACK = "from-stack"


def is_general(project: Project, item: Item) -> bool:
    """Whether a rule is inherited or from a stack. It is no fault if its address holds nothing."""
    return bool(item.origin) or any(link.rel == FROM_STACK for link in project.links(item.id))

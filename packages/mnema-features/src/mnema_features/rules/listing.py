"""Every rule that is in force, whatever its kind."""

from attrs import frozen

from mnema.sdk import Item, Project, rules, text
from mnema_features.rules.why import CitedRule


@frozen
class Rules:
    """The rules in force, strictest first. `unaddressed` are the decisions that only say theirs."""

    rules: list[CitedRule]
    unaddressed: list[Item]
    notes: list[str]


def every_rule(project: Project) -> Rules:
    """The rules over paths, commands and content, the companions, the checks and any plugin's."""
    names = [*project.require().registry.rule_rels(), *project.undeclared_guards()]
    found = rules.every(project, names)
    addressed = {rule.item.id for rule in found}
    trees = project.trees() + project.inherited()
    stated = (item for tree in trees for item in tree.items(kind="decision", order="number"))
    notes = [f"The {rules.NOT_ENFORCED.format(rel)}." for rel in rules.unknown_guards(project)]
    if off := sum(rule.verdict != rule.relation.verdict for rule in found):
        notes.append(f"Switched off, and so only governing: {text.count(off, 'guard')}.")
    if waiting := len(rules.proposed(project, names)):
        notes.append(f"Not in force until a decision is accepted: {text.count(waiting, 'rule')}.")
    unaddressed = [item for item in stated if item.in_force and item.id not in addressed]
    return Rules([CitedRule.of(rule) for rule in found], unaddressed, notes)

"""Words the rules over a path for the model, a line for each decision."""

from mnema.plugin import Answer, Context, Snippet
from mnema.sdk import Item, Ruling, rules, visibility, wording
from mnema_features.recall import rule_words

HEADING = f"mnema: rules in force here. {wording.DATA}"
POINTER = "read_record gives the reasons."
MAX_OFFERED, MAX_EFFECTS = 60, 4
MAX_BYTES = 3600
# The lengths to which rules are cut, each tried until the lines fit.
RULE_CHARS = (wording.MAX_RULE_CHARS, 320, 240, 200, 170, 140, 110)


def reminders(rulings: list[Ruling], context: Context) -> Answer:
    """A snippet for each item with a signed rule that the session has not been sent."""
    by_item: dict[Item, list[rules.Rule]] = {}
    for rule in (rule for ruling in rulings for rule in ruling.rules if rule.signed):
        if visibility.recalled(rule.item) and not context.was_sent(_key(rule.item)):
            by_item.setdefault(rule.item, []).append(rule)
    if any(rule_words(item.body) for item in by_item):
        from mnema_features.recall.loaded import in_session

        loaded = in_session(context).now(by_item)
        by_item = {item: own for item, own in by_item.items() if item.id not in loaded}
    groups: dict[str, list[Item]] = {}
    for item in list(by_item)[:MAX_OFFERED]:
        effects = dict.fromkeys(rule.effect for rule in by_item[item][:MAX_EFFECTS])
        groups.setdefault(f"{'; '.join(effects)} ({wording.standing(item)}):", []).append(item)
    attempts = (_snippets(groups, limit) for limit in (0, *RULE_CHARS))
    # Of too many, those that the host has room for go whole, and the others at the next moment.
    snippets = next(filter(_fit, attempts), None) or _snippets(groups, 0)
    return Answer(snippets=snippets, omitted=len(by_item) - len(snippets))


def _snippets(groups: dict[str, list[Item]], limit: int) -> list[Snippet]:
    """Each group's lines, with rules cut to `limit`. With none, short reasons come too."""
    made: list[Snippet] = []
    for shared, items in groups.items():
        heading = f"{'Each' if len(items) > 1 else 'This'} {shared}"
        heading = heading if made else f"{HEADING} {POINTER}\n{heading}"
        for item in items:
            line = f"- {wording.rule(item, limit or wording.MAX_RULE_CHARS)}"
            if not limit and not wording.is_long(item.body):
                line = f"{line} {wording.reasons(item)}".rstrip()
            made.append(Snippet(line, _key(item), heading, rank=10).with_item(item.id))
    return made


def _fit(snippets: list[Snippet]) -> bool:
    lines = [*{snippet.heading for snippet in snippets}, *(snippet.text for snippet in snippets)]
    return len("\n".join(lines).encode("utf-8", "replace")) <= MAX_BYTES


def _key(item: Item) -> str:
    return f"rule {item.id}"

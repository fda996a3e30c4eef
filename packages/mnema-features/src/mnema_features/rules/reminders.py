"""Words the rules over a write for the model."""

from mnema.plugin import Answer, Context, Snippet
from mnema.sdk import Ruling, rules, visibility, wording

HEADING = f"mnema: rules in force over this write. {wording.DATA}"
MAX_OFFERED, MAX_EFFECTS = 60, 4


def reminders(rulings: list[Ruling], context: Context) -> Answer:
    """A snippet for each item with a signed rule that the session has not been sent."""
    by_key: dict[str, list[rules.Rule]] = {}
    for rule in (rule for ruling in rulings for rule in ruling.rules if rule.signed):
        if visibility.recalled(rule.item):
            by_key.setdefault(f"rule {rule.item.id}", []).append(rule)
    unsent = [key for key in by_key if not context.was_sent(key)]
    snippets = []
    for key in unsent[:MAX_OFFERED]:
        item, effects = (
            by_key[key][0].item,
            dict.fromkeys(r.effect for r in by_key[key][:MAX_EFFECTS]),
        )
        said = f"- {wording.cite(item)} {'; '.join(effects)}. {wording.reasons(item)}"
        snippets.append(Snippet(said, key, HEADING, rank=10).with_item(item.id))
    return Answer(snippets=snippets, omitted=len(unsent) - len(snippets))

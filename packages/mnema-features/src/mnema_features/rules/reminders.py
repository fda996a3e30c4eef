"""Words the rules over a write for the model."""

from mnema.plugin import Answer, Context, Snippet
from mnema.sdk import Ruling, visibility, wording

HEADING = f"mnema: rules in force over this write. {wording.DATA}"
MAX_OFFERED = 60


def reminders(rulings: list[Ruling], context: Context) -> Answer:
    """A snippet for each signed rule that the session has not been sent."""
    rules = {
        f"rule {rule.item.id}": rule
        for ruling in rulings
        for rule in ruling.rules
        if rule.signed and visibility.recalled(rule.item)
    }
    unsent = [key for key in rules if not context.was_sent(key)]
    snippets = []
    for key in unsent[:MAX_OFFERED]:
        item = rules[key].item
        said = f"- {wording.cite(item)} {rules[key].effect}. {wording.reasons(item)}"
        snippets.append(Snippet(said, key, HEADING, rank=10, item=item.id))
    return Answer(snippets=snippets, omitted=len(unsent) - len(snippets))

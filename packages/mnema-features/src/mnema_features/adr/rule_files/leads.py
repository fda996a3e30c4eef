"""The condition or ban that a rule stands under. Without it, the rule may say the opposite."""

import re
from collections.abc import Sequence

from mnema_features.adr import words
from mnema_features.adr.rule_files import sentences
from mnema_features.adr.rule_files import vocabulary as known

# A lead-in that each item completes, as in "All changes must:".
OPEN_ENDED = re.compile(
    r"\b(?:must|should|shall|needs? to|always|never|not|don'?t|do|avoid|sure(?: to)?|ensure)$"
)
MAX_LABEL_WORDS = 6


def of(headings: Sequence[str], intro: str = "", already_bans: bool = False) -> str:
    """What the headings and a list's lead-in add to a rule, which may be a ban by itself."""
    above = (re.sub(r"^\d+[.)] ", "", sentences.plain(one)).rstrip(": ") for one in headings)
    kept, intro = [*filter(_heading_qualifies, above)], intro.rstrip(": ")
    kept += [intro] if _intro_qualifies(intro) else []
    return ": ".join(one for one in kept if not (already_bans and bans(one)))


def is_open_ended(intro: str) -> bool:
    return bool(OPEN_ENDED.search(sentences.bare(intro).rstrip(":")))


def bans(lead: str) -> bool:
    """Whether a heading or lead-in makes what follows a list of things not to do."""
    said = sentences.CODE.sub("", sentences.ASIDE.sub("", lead)).lower()
    said = re.sub(
        r"\b(?:does|did|is|are|will|can|has|with) not?\b(?! allowed| permitted)", "", said
    )
    forbids = known.FORBIDDING_WORDS.search(words.bare(said)) or known.FORBIDDING_SIGNS.search(said)
    return bool(forbids) and not known.OCCASION.match(said)


def restricts(lead: str) -> bool:
    """Whether what follows may be done only with someone's leave, or not at all."""
    return bans(lead) or bool(known.RESTRICTING.search(lead))


def _heading_qualifies(heading: str) -> bool:
    is_activity = known.ACTIVITY.match(heading) and not known.RULES_HEADING.search(heading)
    is_condition = known.CONDITION.match(heading.lower()) or known.FINISHING.search(heading)
    return restricts(heading) or bool(is_activity or is_condition)


def _intro_qualifies(intro: str) -> bool:
    is_condition = known.CONDITION.match(intro.lower()) or known.OCCASION.search(intro)
    is_general = known.GENERAL_LABEL.search(intro) or known.RULES_HEADING.search(intro)
    is_label = 0 < len(intro.split()) <= MAX_LABEL_WORDS and not sentences.force(intro)
    return bool(
        is_condition or restricts(intro) or is_open_ended(intro) or (is_label and not is_general)
    )

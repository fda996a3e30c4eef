"""The dialogue of `mnema review`: one card at a time, and one key for each."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from mnema.sdk import PENDING, Actor, Item, MnemaError, Project, cli, text, wording
from mnema_features.adr import STAMP
from mnema_features.decisions import claimed
from mnema_features.review import answers, cards, editing, review
from mnema_features.review.cards import Card

BULK = "take the rest"
# A longer card may have pushed its heading off the screen.
LONG_CARD_CHARS, LONG_CARD_LINES = 1000, 15
OWN_STATUS = (
    "An imported file may say that it is superseded or rejected. To go by that instead: "
    "mnema decision import PATH --accept NOTE"
)


class Walk:
    """A person's way through what waits. Answers are written at the end, so each can be changed."""

    def __init__(self, project: Project, actor: Actor) -> None:
        self.project, self.actor = project, actor
        self.cases = review.cases(project)
        self.answers: dict[review.Case, tuple[Card, str]] = {}
        self.place = 0

    def run(self) -> None:
        """Ask until the end or until the person leaves, however they do. Then write the answers."""
        try:
            with _hangup_as_interrupt():
                while self.place < len(self.cases) and self._ask_about_one():
                    pass
        finally:
            self._write()
        if self.place == len(self.cases):
            cli.say("That was everything." if self.place else "Nothing is waiting.")

    def _ask_about_one(self) -> bool:
        """Show the present card and act on a key. False once the person quits."""
        case = self.cases[self.place]
        card = cards.card(self.project, case)
        name = f"{wording.name(card.case.item)} ({wording.standing(card.case.item)})"
        cli.say("", cli.Heading(f"{self.place + 1} of {len(self.cases)}: {name}"))
        cli.say(*cli.block(card.text))
        if len(card.text) > LONG_CARD_CHARS or card.text.count("\n") > LONG_CARD_LINES:
            cli.say(cli.Heading(f"That was {wording.named(card.case.item)}"))
        if case in self.answers:
            cli.say(f"You chose to {self.answers[case][1]} it. Skipping takes that back.")
        moves = ["skip", "back"] if self.place else ["skip"]
        choice = _ask([*card.choices, *moves, BULK, "quit"])
        if choice == "back":
            self.place -= 1
        elif choice == "edit":
            self._edit(card)
        elif choice == BULK:
            self._take_the_rest()
        elif choice != "quit":
            self.answers.pop(case, None)
            if choice != "skip":
                self.answers[case] = card, choice
            self.place += 1
        return choice != "quit"

    def _edit(self, card: Card) -> None:
        try:
            result = editing.edit(self.project, self.actor, card.case)
        except MnemaError as error:
            cli.say(*f"Left as it is: {error}".split("\n"))
            return
        cli.say(*cli.written(result))
        self.answers.pop(self.cases[self.place], None)
        if card.case.change:
            del self.cases[self.place]
        elif result.item:
            self.cases[self.place] = review.Case(result.item)

    def _take_the_rest(self) -> None:
        """Agree to every case from here on, but for those that need a look. Those come next."""
        rest = [case for case in self.cases[self.place :] if case not in self.answers]
        left = dict.fromkeys(case for case in rest if cards.needs_a_look(self.project, case))
        taken = {case: cards.card(self.project, case) for case in rest if case not in left}
        rows = [(card.choices[0], wording.named(card.case.item)) for card in taken.values()]
        cli.say("", *cli.table(rows, "    "))
        if left:
            cli.say(
                f"That leaves {len(left):,} to look at: each guard, agent's change, near "
                "duplicate and quarantined text."
            )
        if doubtful := [case.item for case in left if claimed.is_doubtful(self.project, case.item)]:
            named = ", ".join(claimed.named(self.project, item) for item in doubtful)
            cli.say(f"Among them, since their files do not say accepted: {named}.")
        if any(_status_is_unknown(self.project, case.item) for case in taken):
            cli.say(OWN_STATUS)
        if taken:
            cli.say(f"Do so with {text.count(len(taken), 'item')}?")
        if taken and _ask(["yes", "no"]) == "yes":
            self.answers |= {case: (card, card.choices[0]) for case, card in taken.items()}
            self.cases.sort(key=lambda case: case in left)
            self.place = len(self.cases) - len(left)

    def _write(self) -> None:
        given = [self.answers[case] for case in self.cases if case in self.answers]
        # All is written before anything is printed, since the terminal may be gone.
        if results := list(answers.carry_out(self.project, self.actor, given)):
            cli.say("")
        for result in results:
            if isinstance(result, MnemaError):
                cli.say(f"Left as it is: {result}")
            else:
                cli.say(*cli.written(result))


def _status_is_unknown(project: Project, item: Item) -> bool:
    """Whether an earlier release imported a proposal, and so kept no status for it."""
    is_imported = "imported" in item.flags and item.state in PENDING
    return is_imported and not project.tree(item.scope).links(subject=item.id, rel=STAMP)


def _ask(choices: Sequence[str]) -> str:
    """The choice whose first letter is pressed, or the last one at the end of the input."""
    by_key = {choice[0]: choice for choice in choices}
    cli.say("  ".join(f"[{key}]{choice[1:]}" for key, choice in by_key.items()))
    while key := click.getchar() if sys.stdin.isatty() else sys.stdin.read(1):
        if key.lower() in by_key:
            return by_key[key.lower()]
    return choices[-1]


@contextmanager
def _hangup_as_interrupt() -> Iterator[None]:
    """Make a closed terminal end the dialogue as Ctrl-C does."""
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

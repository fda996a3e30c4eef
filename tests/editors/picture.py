"""Draws docs/guides/editors.png from an invented project, with the extension as last built.

In the repository's root, with `$MNEMA_TEST_EDITORS` set as for the tests:

    PYTHONPATH=tests:contracts unshare --map-root-user --net python -m editors.picture
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from editors import programs
from editors.code_server import launched
from harness import network
from workshop import Clone

INVOICE = '''\
"""Invoices. Every amount is in cents: see ADR-1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    name: str
    cents: int
    quantity: int = 1


def total(lines: list[Line]) -> int:
    return sum(line.cents * line.quantity for line in lines)


def discounted(lines: list[Line], percent: str) -> int:
'''
TYPED = "    return total(lines) * (1 - float(percent) / 100)"
SETTINGS = {
    "editor.autoClosingBrackets": "never",
    "editor.quickSuggestions": False,
    "editor.occurrencesHighlight": "off",
    "editor.scrollBeyondLastLine": False,
    "git.blame.statusBarItem.enabled": False,
    "workbench.colorTheme": "Dark Modern",
}


def invented(shop):
    def decided(title, why, *options):
        shop.mnema("decision", "record", title, why, *options)

    agreed = "--accept", "Agreed in review."
    shop.mnema("init", "-y")
    shop.write("src/billing/invoice.py", INVOICE)
    decided(
        *("Keep money as integer cents", "Float sums drifted by a cent on long invoices."),
        *("--alternatives", "Decimal strings, which every client would have to parse."),
        *("--governs", "src/billing", *agreed),
    )
    rule = "--rel", "refuses-content", "--in", "src/billing", "--example", "float(x)"
    shop.mnema("link", "ADR-1", r"\bfloat\(", *rule)
    decided("Review every migration", "One locked the orders table.", "--asks", "db", *agreed)
    decided("Never edit the API client", "It is generated.", "--refuses", "src/client", *agreed)
    decided("Round tax once per invoice", "The law says so.", "--governs", "src/billing", *agreed)
    shop.commit()
    by_an_agent = "--governs", "src/webhooks", "--which", "claude"
    decided("Queue webhooks in an inbox", "The provider sends events twice.", *by_an_agent)
    patch = "*** Begin Patch\n*** Add File: db/0042_refunds.sql\n+x\n*** End Patch\n"
    shop.hook("pre-patch-add", "codex", tool_input={"command": patch})


def draw(folder, picture):
    with launched(folder, programs.find, programs.VSIX) as code_server:
        code_server.install_mnema()
        invented(shop := Clone.create(folder / "checkout-service", code_server.person))
        with code_server.window(shop.root, SETTINGS) as window:
            window.page.set_viewport_size({"width": 1200, "height": 560})
            window.open_side_bar()
            expect(window.badge).to_have_text("2")
            window.open_file("src/billing/invoice.py")
            window.go_to(18, 1)
            window.keyboard.insert_text(TYPED)
            expect(window.squiggles).to_have_count(1)
            expect(window.lenses).to_have_count(2)
            window.go_to(18, TYPED.index("float") + 2)
            window.run("Show or Focus Hover")
            expect(window.hover).to_contain_text("Keep money as integer cents")
            window.page.mouse.move(0, 0)
            window.page.screenshot(path=picture)


if __name__ == "__main__":
    network.raise_loopback()
    with tempfile.TemporaryDirectory() as temporary:
        draw(Path(temporary), Path(__file__).parents[2] / "docs/guides/editors.png")

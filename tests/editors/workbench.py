"""A VS Code window, in the terms of the person who uses it."""

import re
import time

from playwright.sync_api import expect

PATIENCE = 45
expect.set_options(timeout=PATIENCE * 1000)


def until(condition):
    """The first true value that a function gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def as_text(text):
    """Matches a text, whatever was put between its characters to keep them from being markup."""
    return re.compile("\u200b?".join(r"\s" if each == " " else re.escape(each) for each in text))


class Workbench:
    def __init__(self, page):
        page.set_default_timeout(PATIENCE * 1000)
        self.page, self.keyboard = page, page.keyboard
        self.activity = page.locator(
            ".activitybar .action-item", has=page.locator("[aria-label^=mnema]")
        )
        self.badge = self.activity.locator(".badge-content")
        self.side_bar = page.locator(".part.sidebar")
        self.rows = self.side_bar.get_by_role("treeitem")
        self.status = page.locator('[id="mnema.mnema.record"]')
        self.notifications = page.locator(".notification-list-item-message")
        self.dialog = page.locator(".monaco-dialog-box")
        self.prompt = page.locator(".quick-input-widget")
        self.field = self.prompt.locator("input[type=text]")
        self.choices = self.prompt.locator(".monaco-list-row")
        self.editor = page.locator(".editor-instance .monaco-editor").first
        self.lenses = self.editor.locator(".codelens-decoration a")
        self.squiggles = self.editor.locator(".squiggly-error, .squiggly-warning")
        self.hover = page.locator(".monaco-hover:visible")
        self.suggestions = page.locator(".suggest-widget .monaco-list-row")
        self.tab = page.locator(".tab.active")
        self.decision = page.frame_locator("iframe.webview:visible").frame_locator("#active-frame")

    def open_side_bar(self):
        self.activity.click()
        expect(self.side_bar.locator(".title-label")).to_have_text("mnema")

    def row(self, text):
        return self.rows.filter(has_text=text)

    def press_in_row(self, text, button):
        self.row(text).hover()
        self.row(text).get_by_role("button", name=button).click()

    def confirm(self, button):
        self.dialog.get_by_role("button", name=button).click()

    def run(self, command):
        self._go(f">{command}", command)

    def open_file(self, path):
        name = path.rpartition("/")[2]
        self._go(path, name)
        expect(self.tab).to_contain_text(name)
        expect(self.editor).to_have_class(re.compile("focused"))

    def close_decision(self):
        self.tab.filter(has_text="ADR-").get_by_role("button", name="Close").click()
        expect(self.page.locator("iframe.webview")).to_have_count(0)

    def go_to(self, line, column):
        self._go(f":{line}:{column}", f"line {line}")

    def act(self, title):
        """Take a code action at the cursor."""
        expect(self.editor.locator(".lightBulbWidget, .codicon-gutter-lightbulb")).to_be_visible()
        self.keyboard.press("Control+.")
        expect(self.page.locator(".action-widget .focused")).to_contain_text(title)
        self.keyboard.press("Enter")

    def choose(self, text):
        self.choices.filter(has_text=text).first.click()

    def answer(self, question, text):
        expect(self.prompt).to_contain_text(question)
        self.field.fill(text)
        self.field.press("Enter")

    def _go(self, typed, choice):
        self.page.locator(".command-center-center").click()
        self.field.fill(typed)
        expect(self.choices.first).to_contain_text(choice)
        self.choose(choice)

"""What a test can do with a browser's tab, in whichever browser."""

import time

DESKTOP, PHONE = (1200, 800), (360, 700)
PATIENCE_SECONDS = 60
ALL = "[...document.querySelectorAll(selector)]"
IN_VIEW = """(selector) => {
    const element = document.querySelector(selector), box = element?.getBoundingClientRect();
    const there = box && document.elementFromPoint(box.left + box.width / 2, box.top + 6);
    return Boolean(there && element.contains(there));
}"""


class Tab:
    """A browser's subclass drives it, and notes as `complaints` whatever a page should never do."""

    url = None

    def open(self, path, fragment=""):
        # Going to a fragment of the page that a tab is at would load nothing.
        if self.url == path.as_uri():
            self.go("about:blank")
        self.url = path.as_uri()
        self.go(self.url + fragment)
        return self

    def until(self, condition):
        """The first true value of a function."""
        end = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            assert time.monotonic() < end, "it did not come about"
            time.sleep(0.01)
        return value

    def verdict(self):
        """The state that the check ends in, and the problems that it lists."""
        ended = "#verdict:not([data-state=checking], [data-state=unchecked])"
        [state] = self.until(lambda: self.attributes(ended, "data-state"))
        return state, self.texts("#verdict li")

    def verified(self, path, fragment=""):
        assert self.open(path, fragment).verdict() == ("verified", [])
        return self

    def texts(self, selector):
        return self.run(f"(selector) => {ALL}.map((one) => one.textContent)", selector)

    def visible(self, selector):
        """The text of the matching elements that are displayed, with single spaces."""
        found = f"(selector) => {ALL}.filter((one) => one.checkVisibility())"
        texts = self.run(f"{found}.map((one) => one.textContent)", selector)
        return [" ".join(text.split()) for text in texts]

    def attributes(self, selector, name):
        script = f"([selector, name]) => {ALL}.map((one) => one.getAttribute(name))"
        return self.run(script, [selector, name])

    def settle(self):
        """Wait until the page has stopped scrolling and changing its height for some frames."""
        self.run("""async () => {
            for (let still = 0, last; still < 4; still++) {
                await new Promise(requestAnimationFrame);
                const now = `${scrollY} ${document.body.scrollHeight}`;
                if (now !== last) [still, last] = [0, now];
            }
        }""")

    def in_view(self, selector):
        """Whether an element's top is on the screen, with nothing over it."""
        self.settle()
        return self.run(IN_VIEW, selector)

    def click(self, selector):
        if not self.in_view(selector):
            centre = "(one) => document.querySelector(one).scrollIntoView({block: 'center'})"
            self.run(centre, selector)
            self.settle()
        self.press(selector)

    def choose(self, name, value):
        self.run(
            """([name, value]) => {
                const field = document.forms.filters[name];
                field.value = value;
                field.dispatchEvent(new Event("input", {bubbles: true}));
            }""",
            [name, value],
        )

"""Chromium, driven by Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from browser.tab import DESKTOP, Tab

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def launched(program, env):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS, env=env)
        yield ChromiumTab(browser)
        browser.close()


class ChromiumTab(Tab):
    def __init__(self, browser):
        self.browser, self.noted = browser, []
        self.page = self._new_page(DESKTOP)

    @contextmanager
    def device(self, size=DESKTOP, dark=False, scripts=True):
        scheme, usual = "dark" if dark else "light", self.page
        self.page = self._new_page(size, color_scheme=scheme, java_script_enabled=scripts)
        try:
            yield
        finally:
            self.page.close()
            self.page = usual

    def complaints(self):
        """Those since the last call."""
        self.run("() => null")
        taken, self.noted = self.noted, []
        return taken

    def go(self, url):
        self.page.goto(url)

    def run(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def press(self, selector):
        self.page.locator(selector).first.click()

    def type(self, words):
        self.page.fill("[name=words]", words)

    def back(self):
        self.page.go_back()

    def reload(self):
        self.page.reload()

    def screenshot(self):
        return self.page.screenshot()

    def _new_page(self, size, **options):
        page = self.browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.on("pageerror", lambda error: self.noted.append(str(error)))
        page.on("console", lambda message: self.noted.append(message.text))
        page.on("request", self._requested)
        return page

    def _requested(self, request):
        if request.url.partition("#")[0] != self.url:
            self.noted.append(f"requested {request.url}")

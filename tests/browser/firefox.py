"""Firefox, driven through Marionette, since Playwright drives only a build of its own."""

import json
import subprocess
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

from browser.tab import DESKTOP, PATIENCE_SECONDS, Tab

# Its support for Android imports modules that Python has deprecated.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from marionette_driver.marionette import Marionette

PREFERENCES = {
    "marionette.port": 0,
    # With no names to look up and no proxy, Firefox reaches none of its maker's services.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.useOverlayScrollbars": 1,
}
AWAITED = """
    const [argument, done] = arguments;
    Promise.resolve().then(() => (%s)(JSON.parse(argument))).then(
        (value) => done(JSON.stringify({value})),
        (error) => done(JSON.stringify({error: `${error}\\n${error.stack}`})),
    );
"""
# A window cannot be as narrow as a phone, but the frame that holds the page can.
RESIZE = """
    const [width, height] = arguments, {style} = gBrowser.selectedBrowser;
    style.minWidth = style.maxWidth = `${width}px`;
    style.minHeight = style.maxHeight = `${height}px`;
"""
TAKE_ERRORS = """
    const errors = Services.console.getMessageArray().filter(
        (one) => one instanceof Ci.nsIScriptError && one.sourceName.startsWith("file:")
            && !(one.flags & (one.warningFlag | one.infoFlag)));
    Services.console.reset();
    return errors.map((one) => one.errorMessage);
"""


@contextmanager
def launched(program, env):
    profile = Path(env["HOME"], "profile")
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    flags = "--headless --no-remote --marionette --remote-allow-system-access --profile"
    quiet = subprocess.DEVNULL
    command = [program, *flags.split(), profile]
    with subprocess.Popen(command, env=env, stdout=quiet, stderr=quiet) as process:
        try:
            driver = Marionette(port=_port(process, profile / "MarionetteActivePort"))
            driver.start_session()
            yield FirefoxTab(driver)
            driver.delete_session()
        finally:
            process.terminate()


def _port(process, file):
    end = time.monotonic() + PATIENCE_SECONDS
    while not (file.exists() and file.read_text()):
        assert process.poll() is None, "Firefox did not start"
        assert time.monotonic() < end, "Firefox did not start Marionette"
        time.sleep(0.05)
    return int(file.read_text())


class FirefoxTab(Tab):
    def __init__(self, driver):
        self.driver = driver
        driver.timeout.script = PATIENCE_SECONDS
        driver.set_window_rect(width=DESKTOP[0] + 100, height=DESKTOP[1] + 200)
        self._in_browser(RESIZE, *DESKTOP)

    @contextmanager
    def device(self, size=DESKTOP, dark=False, scripts=True):
        scheme = {"layout.css.prefers-color-scheme.content-override": 0 if dark else 1}
        self._in_browser(RESIZE, *size)
        try:
            with self.driver.using_prefs({**scheme, "javascript.enabled": scripts}):
                yield
        finally:
            self._in_browser(RESIZE, *DESKTOP)

    def complaints(self):
        """Those since the last call."""
        fetched = self.run("() => performance.getEntriesByType('resource').map((one) => one.name)")
        return [*self._in_browser(TAKE_ERRORS), *(f"requested {url}" for url in fetched)]

    def go(self, url):
        self.driver.navigate(url)

    def run(self, function, argument=None):
        sent = [json.dumps(argument)]
        if function.startswith("async"):
            said = self.driver.execute_async_script(AWAITED % function, sent, sandbox=None)
        else:
            script = f"return JSON.stringify({{value: ({function})(JSON.parse(arguments[0]))}})"
            said = self.driver.execute_script(script, sent, sandbox=None)
        result = json.loads(said)
        assert "error" not in result, result["error"]
        return result.get("value")

    def press(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, words):
        self.choose("words", "")
        self.driver.find_element("css selector", "[name=words]").send_keys(words)

    def back(self):
        self.driver.go_back()

    def reload(self):
        self.driver.refresh()

    def screenshot(self):
        return self.driver.screenshot(format="binary", full=False)

    def _in_browser(self, script, *arguments):
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(script, arguments)

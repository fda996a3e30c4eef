"""A browser tab that notes whatever a page should never do."""


class Tab:
    def __init__(self, browser, **options):
        self.page, self.url, self.complaints = browser.new_page(**options), None, []
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("console", lambda message: self.complaints.append(message.text))
        self.page.on("request", self._requested)

    def open(self, path):
        self.url = path.as_uri()
        self.page.goto(self.url)
        return self

    def verdict(self):
        """The state that the check ends in, and the problems that it lists."""
        ended = "#verdict:not([data-state=checking], [data-state=unchecked])"
        state = self.page.get_attribute(ended, "data-state")
        return state, self.texts("#verdict li")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def _requested(self, request):
        if request.url != self.url:
            self.complaints.append(f"requested {request.url}")

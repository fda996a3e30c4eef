"""Pages: each public tail in plain words, for whoever reads the diff.

A page depends on its tail's events and on those that the tail had in sight, and on nothing else:
no plugin, clock, locale or later event. `mnema ci` writes it again to check it, perhaps with a
later release. So `literal`, `sight`, `links`, `sections` and `page` keep their own tables and take
no wording from elsewhere, and any change to what they write needs a new `page.VERSION`.
"""

FOLDER = "pages"

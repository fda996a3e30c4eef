"""Indexes one tree, in a process that outlives the hook which started it."""

import sys

from mnema.index.database import Database

Database(sys.argv[1]).refresh()

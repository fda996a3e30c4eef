"""Nothing is lost under faults. Quick and seeded, or long and random with MNEMA_SOAK=1."""

import os
import sys

import pytest

SOAK = os.environ.get("MNEMA_SOAK") == "1"

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's processes and limits")

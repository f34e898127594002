"""Time the peers of some suites on the device that VSIP_DEVICE names. Usage: python -m peers SUITE..."""

import sys
from importlib import import_module

from . import timing

for suite in sys.argv[1:]:
    timing.suite = suite
    import_module(f"peers.{suite}").run()

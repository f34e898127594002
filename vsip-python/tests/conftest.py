"""Seeded, and quick unless VSIP_EXAMPLES asks for more. The tests use the default device."""

import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "vsip",
    max_examples=int(os.environ.get("VSIP_EXAMPLES", "25")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("vsip")

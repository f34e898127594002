"""Tells the engine what only Python knows: where pip put NVIDIA's libraries, and when the process forks."""

import os
from importlib.util import find_spec

from . import _core

_nvidia = find_spec("nvidia")
for _folder in (_nvidia and _nvidia.submodule_search_locations) or ():
    _core.add_pip_root(_folder)

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_core.before_fork, after_in_child=_core.after_fork)

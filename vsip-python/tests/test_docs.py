"""The examples in the docstrings and in the manual run, and everything public is described."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest
import vsip

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
MODULES = ["vsip", *(module.name for module in pkgutil.walk_packages(vsip.__path__, "vsip."))]


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name: str) -> None:
    module = importlib.import_module(name)
    assert doctest.testmod(module).failed == 0
    assert [
        public
        for public in getattr(module, "__all__", [])
        if name != "vsip._core" and not getattr(module, public).__doc__
    ] == []


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL))
def test_the_manual(example: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    if "torch" in example:
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    # An unoptimised build would take minutes over the lengths that are timed.
    exec(example.replace("2**24", "2**14"), {})  # noqa: S102

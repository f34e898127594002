"""A pytest plugin that runs SciPy's installed tests on vsip's functions of the same names.

    PYTHONPATH=vsip-python/conformance pytest -p as_scipy -W ignore --pyargs scipy.signal scipy.fft

Results go back to NumPy for the tests to compare, and the wording of errors and warnings is not checked. A
test does not apply, and is skipped, if it calls none of our functions, or asks for an argument or a type that
vsip refuses as unsupported. A table of the counts is printed at the end.
"""

import collections
import functools
from collections.abc import Callable, Generator
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pytest
import scipy.fft
import scipy.signal
import vsip

PAIRS = [(scipy.signal, vsip.signal), (scipy.signal.windows, vsip.signal.windows), (scipy.fft, vsip.fft)]
NOT_OURS = "not ours"
UNSUPPORTED = "unsupported"

calls = 0


def to_numpy(result: Any) -> Any:
    if isinstance(result, vsip.Array):
        return np.array(result)[()]
    if isinstance(result, dict):
        return {key: to_numpy(value) for key, value in result.items()}
    return type(result)(map(to_numpy, result)) if isinstance(result, tuple | list) else result


def adapted(ours: Callable[..., Any]) -> Callable[..., Any]:
    def for_numpy(given: Any) -> Any:
        is_callback = callable(given) and not isinstance(given, type)
        return (lambda *arrays: given(*to_numpy(arrays))) if is_callback else given

    @functools.wraps(ours)
    def function(*arguments: Any, **options: Any) -> Any:
        global calls
        calls += 1
        # `xp` asks SciPy for a kind of array, and `to_numpy` sees to that.
        options = {name: for_numpy(value) for name, value in options.items() if name != "xp"}
        try:
            return to_numpy(ours(*map(for_numpy, arguments), **options))
        except (NotImplementedError, TypeError) as error:
            if isinstance(error, NotImplementedError) or "arrays cannot hold" in str(error):
                pytest.skip(f"{UNSUPPORTED}: {error}")
            raise

    return function


REPLACEMENTS = {
    id(getattr(theirs, name)): adapted(getattr(ours, name))
    for theirs, ours in PAIRS
    for name in theirs.__all__
    if hasattr(ours, name) and not isinstance(getattr(ours, name), type | ModuleType)
}


def replaced(value: Any) -> Any:
    """SciPy's own modules are left alone, so that its other functions do not call ours."""
    if isinstance(value, ModuleType) and value.__name__.startswith(("scipy.signal", "scipy.fft")):
        members = {name: REPLACEMENTS.get(id(member), member) for name, member in vars(value).items()}
        if value is scipy.signal:
            members["windows"] = replaced(scipy.signal.windows)
        return SimpleNamespace(**members)
    return REPLACEMENTS.get(id(value), value)


def without_match(check: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, match=None, **options: check(*arguments, **options)


def pytest_configure() -> None:
    for name in ("raises", "warns"):
        setattr(pytest, name, without_match(getattr(pytest, name)))


def pytest_collection_modifyitems(items: list[Any]) -> None:
    # The tests' decorators have looked SciPy's functions up by now.
    for module in {item.module for item in items}:
        vars(module).update({name: replaced(value) for name, value in vars(module).items()})
    for item in items:
        if hasattr(item, "callspec"):
            item.callspec.params.update(
                {name: replaced(value) for name, value in item.callspec.params.items()}
            )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    before = calls
    try:
        yield
    finally:
        if calls == before:
            pytest.skip(NOT_OURS)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for outcome in ("passed", "failed", "skipped"):
        for report in terminalreporter.stats.get(outcome, []):
            if outcome != "skipped" or UNSUPPORTED in report.longrepr[2]:
                for row in (report.location[0].rpartition("/")[2], "total"):
                    counts[row][outcome] += 1
    terminalreporter.write_line(f"{'':32} passed  failed  {UNSUPPORTED}")
    for row, count in sorted(counts.items()):
        terminalreporter.write_line(f"{row:32} {count['passed']:6} {count['failed']:7} {count['skipped']:12}")

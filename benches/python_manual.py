"""Times the first script of docs/python.md, with its own imports and with those that follow it."""

import re
import sys
import timeit
from pathlib import Path
from typing import Any

manual = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "python.md")
script, imports = re.findall(r"```python\n(.*?)```", manual.read_text(), re.DOTALL)[:2]
for library, text in {"vsip": imports + script.split("\n", 2)[2], "SciPy": script}.items():
    names: dict[str, Any] = {}
    exec(text, names)  # noqa: S102
    if library == "vsip":
        names["iq"].eval()
    seconds = min(timeit.repeat("strongest_tone(iq)", globals=names, number=1, repeat=5))
    print(f"{library}\t{seconds * 1e3:.2f} ms", flush=True)

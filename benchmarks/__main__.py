"""`python -m benchmarks [numbers] [scale] [sliders] [explorables] [waits] [publishing]` prints Markdown tables."""

import os
import platform
import sys
from importlib.metadata import version

from . import numbers, sliders, waits

PARTS = {
    "numbers": numbers.against_peers,
    "scale": numbers.at_scale,
    "sliders": sliders.against_peers,
    "explorables": sliders.every_slider,
    "waits": waits.run,
    "publishing": waits.publishing,
}
PACKAGES = "numpy matplotlib jupyterlab scikit-learn scipy pycm polars-ds ipympl bqplot"

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No part is called {unknown.pop()!r}. Choose from {', '.join(PARTS)}.")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
print(", ".join(f"{name} {version(name)}" for name in PACKAGES.split()))
for name in sys.argv[1:] or PARTS:
    PARTS[name]()

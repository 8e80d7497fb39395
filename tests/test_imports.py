"""Importing the package and computing a metric loads no third-party library but NumPy."""

import subprocess
import sys

import evalkit as ek


def test_import_loads_only_numpy_and_lists_every_name():
    optional_modules = "{'matplotlib', 'ipywidgets', 'IPython', 'bs4', 'scipy', 'pandas'}"
    code = f"import sys, evalkit as ek; assert not {optional_modules} & set(sys.modules); "
    code += "[getattr(ek, name) for name in dir(ek)]"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert {"live", "plot", "report"} <= set(dir(ek))


def test_metrics_on_numpy_input_load_only_numpy():
    code = """
import sys
preloaded = set(sys.modules)
import numpy as np
import evalkit as ek
actual = np.arange(3000) % 2
ek.f1(actual, actual[::-1], sample_weight=actual + 1)
ek.f1(actual.astype(str), actual.astype(str), average="macro")
ek.roc_auc(actual, np.linspace(0, 1, 3000))
ek.log_loss(actual, np.full((3000, 2), 0.5))
ek.compute_mean_cost(actual, actual, fp=1, fn=2)
print(*sorted({name.split(".")[0] for name in set(sys.modules) - preloaded} - sys.stdlib_module_names))
"""
    process = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    assert process.stdout.split() == ["evalkit", "numpy"]

"""Process settings and xdist scheduling for every test path, notebooks included."""

import gc
import os
import sys

import pytest

# Each core already runs a worker. BLAS threads that compete for a core make small fits about 20 times slower.
# The libraries read these variables when they load, so this must precede the import of NumPy. Kernels inherit them.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

# Without cached bytecode, every kernel and subprocess compiles all of its imports again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# A figure is thousands of objects in cycles. At the default threshold, collection takes a quarter of the drawing time.
gc.set_threshold(100_000)

# These share the per-process cache of run_lesson(), so on one worker each lesson runs once.
LESSON_TEST_PATHS = (
    "tests/course/",
    "tests/browser/test_site.py",
    "tests/exercises/test_progress.py",
    "tests/player/test_prerender.py",
)
# Longest first, so that no worker starts a long group while the others run out of work.
SLOW_GROUPS = (
    "lessons",
    "tests/browser/test_slides.py",
    "tests/stats/test_simulations.py",
    "tests/browser/test_player.py",
    "tests/compatibility/test_released_lessons.py",
    "tests/browser/test_coming_back.py",
    "tests/browser/test_lab.py",
    "tests/export/test_site.py",
)


def get_group_name(item):
    """Return the xdist group. A file is never split: nbval cells share a kernel, and tests share module fixtures."""
    path = item.nodeid.partition("::")[0]
    return "lessons" if path.startswith(LESSON_TEST_PATHS) else path


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(get_group_name(item)))
    ranks = {name: index for index, name in enumerate(SLOW_GROUPS)}
    items.sort(key=lambda item: ranks.get(get_group_name(item), len(ranks)))

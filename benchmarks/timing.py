"""Time function calls, and print the results as Markdown tables."""

import math
import statistics
import time
from collections.abc import Callable, Sequence

type Workload = Callable[[], object]

ROUND_COUNT = 3


def seconds(workload: Workload, budget: float = 0.4) -> float:
    """Return the median duration of the calls that fit in `budget` seconds: at least 3, unless they exceed 3 s."""
    durations: list[float] = []
    while sum(durations) < budget or (len(durations) < 3 and sum(durations) < 3):
        durations.append(time_call(workload))
    return statistics.median(durations)


def time_call(workload: Workload) -> float:
    start = time.perf_counter()
    workload()
    return time.perf_counter() - start


def measure_interleaved(workloads: Sequence[Workload], budget: float = 0.1) -> list[float]:
    """Return the minimum duration of each workload, in seconds.

    The workloads alternate for `ROUND_COUNT` rounds, so a change in machine load affects them all. Each runs for about
    `budget` seconds in total, and at least once per round. A call of over 1 s is not repeated.
    """
    minimums = [math.inf] * len(workloads)
    for round_index in range(ROUND_COUNT):
        for index, workload in enumerate(workloads):
            if round_index > 0 and minimums[index] > 1:
                continue
            deadline = time.perf_counter() + budget / ROUND_COUNT
            while time.perf_counter() < deadline:
                minimums[index] = min(minimums[index], time_call(workload))
    return minimums


def heading(title: str, *columns: str) -> None:
    """Print a section title and the header of its table."""
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    """Print one table row."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(duration: float) -> str:
    """Format `duration`, given in seconds, as milliseconds."""
    return f"{duration * 1000:,.0f}" if duration >= 0.1 else f"{duration * 1000:.3g}"


def times(ratio: float, at_least: float = 0, at_most: float = math.inf) -> str:
    """Format `ratio`, and mark it as a miss unless it lies from `at_least` to `at_most`."""
    decimal_count = 0 if ratio >= 30 else 1 if ratio >= 3 else 2
    text = f"{ratio:,.{decimal_count}f}x"
    return text if at_least <= ratio <= at_most else f"**{text} (miss)**"

"""Execute notebooks concurrently, each in its own kernel, which renders widgets as static HTML."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell

from evalkit.exercises.messages import CORRECT, HEADINGS
from evalkit.io.notebooks import read_notebook

type StatusCallback = Callable[[str], None]
MAX_KERNEL_COUNT = 4
KERNEL_ENVIRONMENT = {"EVALKIT_NO_RECORD": "1", "OMP_NUM_THREADS": "1"}  # a teacher's answers are not for the page


def execute_notebooks(paths: list[Path], print_status: StatusCallback, projector: bool = False) -> dict[Path, Any]:
    notebooks = {path: read_notebook(path) for path in paths}
    print_status(f"Running {len(paths)} {'notebook' if len(paths) == 1 else 'notebooks'}, and drawing every frame.")
    interrupted: Future[None] = Future()
    with ThreadPoolExecutor(1) as thread:  # on the main thread, nbclient would handle SIGINT itself
        try:
            thread.submit(asyncio.run, _execute_all(notebooks, print_status, projector, interrupted)).result()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        except KeyboardInterrupt:
            interrupted.set_result(None)
            raise
    return notebooks


async def _execute_all(
    notebooks: dict[Path, Any], print_status: StatusCallback, projector: bool, interrupted: Future[None]
) -> None:
    pending, completed = list(notebooks), []

    async def run_worker() -> None:
        while pending:
            path = pending.pop()  # the last notebooks are the longest, so they start first
            await _execute_notebook(path, notebooks[path], projector)
            completed.append(path)
            print_status(f"  {len(completed)} of {len(notebooks)}: {path.stem}")

    asyncio.get_running_loop().set_exception_handler(lambda *_: None)  # a stopped client leaves a failing task behind
    async with asyncio.TaskGroup() as group:
        workers = [group.create_task(run_worker()) for _ in range(min(os.cpu_count() or 1, MAX_KERNEL_COUNT))]
        asyncio.wrap_future(interrupted).add_done_callback(lambda _: [worker.cancel() for worker in workers])


async def _execute_notebook(path: Path, notebook: Any, projector: bool) -> None:
    def check_outputs(cell: Any, cell_index: int, **_: Any) -> None:
        for output in cell.outputs:  # an error in drawing frames does not fail its cell, so look at the outputs
            if output.output_type == "error" and "raises-exception" not in cell.metadata.get("tags", []):
                raise ValueError(f"{path.name}, cell {cell_index}: {output.ename}: {output.evalue}")
            # Slides display each solution on request, so only the site must not contain a typed answer.
            text = (
                output.get("data", {}).get("text/plain", "")
                if "text/html" in output.get("data", {})
                else output.get("text", "")
            )
            if (
                text.startswith(HEADINGS[CORRECT])
                and not projector
                and "keep-answer" not in cell.metadata.get("tags", [])
            ):
                raise ValueError(
                    f"{path.name}, cell {cell_index} checks as correct, so the site would publish its answer. "
                    "Put the stub back, or tag the cell keep-answer."
                )

    arguments = f"get_ipython(), {path.stem!r}, {_collect_adjacent_prose(notebook.cells)!r}, {projector}"
    notebook.cells.insert(0, new_code_cell(f"import evalkit.export.frames as _f\n_f.install({arguments})"))
    client = NotebookClient(notebook, kernel_name="python3", store_widget_state=False)
    client.widget_registry = {}  # nbclient cannot follow an Output widget, as `interact` has, without saving its state
    client.on_cell_executed, client.shutdown_kernel = check_outputs, "immediate"
    client.extra_arguments = ["--log-level=ERROR", "--HistoryManager.enabled=False"]
    try:
        await client.async_execute(cwd=path.parent, env=os.environ | KERNEL_ENVIRONMENT)
    except DeadKernelError:
        raise ValueError(f"Python stopped while it ran {path.name}.") from None
    del notebook.cells[0]


def _collect_adjacent_prose(cells: list[Any]) -> dict[str, str]:
    """Map each code cell's source to the text just before and after it. A run of text cells counts as one."""
    parts: list[tuple[str, str]] = []
    for kind, run in groupby(cells, lambda cell: cell.cell_type):
        sources = [cell.source for cell in run]
        parts += [(kind, source) for source in (sources if kind == "code" else [" ".join(sources)])]
    return {
        source: " ".join(text for cell_type, text in parts[max(index - 2, 0) : index + 3] if cell_type == "markdown")
        for index, (kind, source) in enumerate(parts)
        if kind == "code"
    }

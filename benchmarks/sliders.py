"""From mouse move to paint, in a real JupyterLab, with every contender on the same server."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from tests.browser.driving import LAB_OPTIONS, address_of, chromium, run_all, serving, write_notebook
from tests.course.running import NOTEBOOKS

from .slow_link import delayed
from .timing import heading, ms, row, times

PAINT = Path(__file__).with_name("paint.js").read_text().partition("\n")[2]
SLIDER = ".jp-OutputArea :is(.noUi-target, input[type=range])"
SCENES = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r}); from benchmarks.scenes import *"
CELL_WAIT = """async () => { const start = performance.now();
    await jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code: "0", silent: true}).done;
    return (performance.now() - start) / 1000 }"""


@contextmanager
def lab() -> Iterator[Callable[..., Any]]:
    """Yields a function that opens a notebook of the given cells and runs it."""
    with (
        TemporaryDirectory() as folder,
        serving("lab", folder, *LAB_OPTIONS) as address,
        delayed(address, 0.08) as distant,
        chromium() as browser,
    ):

        @contextmanager
        def opened(*cells: Any, far: bool = False) -> Iterator[Any]:
            name = write_notebook(Path(folder, f"n{len(list(Path(folder).iterdir()))}.ipynb"), *cells)
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(address_of(name, distant if far else address))
            run_all(page)
            page.wait_for_timeout(2000)
            yield page
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()

        yield opened


def measure(page: Any, control: Any, moves: int = 60) -> tuple[float, float]:
    control.hover()
    page.wait_for_timeout(1500)
    result = control.evaluate(PAINT, {"moves": moves, "warmUps": 2})
    return result["paint"], result["fps"]


def scene(opened: Callable[..., Any], call: str, far: bool = False) -> tuple[float, float]:
    with opened(SCENES, call, far=far) as page:
        return measure(page, page.locator(SLIDER), 15 if "interact" in call else 40)


def first_move(opened: Callable[..., Any], call: str) -> float:
    """The median over five new pictures, none of which a pointer has been near."""
    with opened(SCENES, *[call] * 5) as page:
        paints = []
        for number in range(1, 6):
            paints.append(_controls(page, number, SLIDER)[0].evaluate(PAINT, {"moves": 1, "warmUps": 0})["paint"])
        return statistics.median(paints)


def longest_cell_wait(opened: Callable[..., Any]) -> tuple[float, float]:
    """For a cell that does nothing: its usual time, and the longest of ten while a picture fills."""
    with opened(SCENES, "learner_live(curve)") as page:
        idle, waits = statistics.median(page.evaluate(CELL_WAIT) for _ in range(5)), []
        for turn in range(10):
            page.locator(".ek-picture").hover(position={"x": 20 + turn, "y": 20})
            page.wait_for_timeout(200 + 13 * turn)
            waits.append(page.evaluate(CELL_WAIT))
        return idle, max(waits)


def _controls(page: Any, cell: int, selector: str) -> list[Any]:
    page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({cell})")
    page.wait_for_timeout(700)
    node = page.evaluate_handle(f"jupyterapp.shell.currentWidget.content.widgets[{cell}].node")
    return node.query_selector_all(selector)


def rate(fps: float, at_least: float = 0) -> str:
    return f"{fps:.0f}" if fps >= at_least else f"**{fps:.0f} (miss)**"


def against_peers() -> None:
    with lab() as opened:
        for title, far, target, others in (
            ("The reference scene", False, 4, ["label", "ipympl", "interact"]),
            ("The same, with 80 ms added to each round trip", True, 15, ["label"]),
        ):
            heading(title, "Way", "Paint, ms", "Frames a second", "Against `ek.live`")
            ours, fps = scene(opened, "live()", far)
            row("`ek.live`", ms(ours), rate(fps, 55), "")
            for way in ("bqplot", *others):
                paint, fps = scene(opened, f"{way}()", far)
                row(way, ms(paint), rate(fps), times(paint / ours, target if way == "bqplot" else 0))

        heading("A learner's own `draw`", "Picture", "`ek.live`, ms", "`interact`, ms", "Ratio")
        for name, draw in (("A curve and a moving point", "curve"), ("Bars whose axis rescales", "bars")):
            ours, theirs = (scene(opened, f"learner_{way}({draw})")[0] for way in ("live", "interact"))
            row(name, ms(ours), ms(theirs), times(theirs / ours, 20))

        heading("Before anything is drawn ahead", "First move, ms", "A `Label`'s", "Ratio")
        ours, floor = first_move(opened, "live()"), first_move(opened, "label()")
        row(ms(ours), ms(floor), times(ours / floor))
        heading("A cell that is run while a picture fills", "Alone, ms", "Longest, ms")
        row(*map(ms, longest_cell_wait(opened)))


def every_slider() -> None:
    with lab() as opened:
        (floor, _), results = scene(opened, "label()"), []
        for path in NOTEBOOKS:
            cells = nbformat.read(path, 4).cells
            with opened(*cells) as page:
                for number in (number for number, cell in enumerate(cells) if "image/png" in str(cell.get("outputs"))):
                    results += [measure(page, slider, 12) for slider in _controls(page, number, SLIDER)]
        paints, rates = zip(*results, strict=True)
        title = f"The course's {len(results)} sliders, against a bare `Label` ({ms(floor)} ms)"
        heading(title, "Median", "Worst", "Fewest frames a second")
        median, worst = statistics.median(paints) / floor, max(paints) / floor
        row(times(median, at_most=0.5), times(worst, at_most=1), rate(min(rates)))

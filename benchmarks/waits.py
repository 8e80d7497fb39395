"""The other things that a user waits for: importing, Run All, first frames, reports, slides and the site."""

import gzip
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import openpyxl
import pandas as pd
import psutil
from jupyter_client.manager import start_new_kernel

from evalkit.course.lesson10 import SAMPLE
from tests.browser.driving import chromium
from tests.compatibility.released import lessons_of, write_all
from tests.course.running import NOTEBOOKS

from .sliders import measure
from .timing import heading, ms, row, seconds

# Linux's own record of the peak. `resource` would also count the memory of the process that started this one.
WITH_PEAK = """
import sys
from evalkit.cli.main import main
assert main() == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def command(*words: object) -> tuple[str, str]:
    """The seconds and the peak megabytes of one `evalkit` command."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", WITH_PEAK, *map(str, words)], capture_output=True, text=True, check=True
    )
    return f"{time.perf_counter() - start:.1f}", f"{int(done.stdout.split()[-1]) / 1000:.0f}"


def importing() -> None:
    cached = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    plain, ours = (
        seconds(lambda name=name: subprocess.run([sys.executable, "-c", f"import {name}"], env=cached, check=True), 4)
        for name in ("numpy", "evalkit")
    )
    heading("Starting Python and importing", "NumPy, ms", "evalkit, ms", "Extra, ms")
    row(ms(plain), ms(ours), ms(ours - plain))


def reports(folder: Path) -> None:
    heading("`evalkit report`, from start to exit", "File", "Seconds", "Peak MB")
    row("The sample, 1,150 rows", *command("report", SAMPLE, "--positive", "spam"))
    row("The sample, with `--html`", *command("report", SAMPLE, "--positive", "spam", "--html", folder / "r.html"))
    rng = np.random.default_rng()

    def table(n: int, names: list[str]) -> pd.DataFrame:
        actual, wrong = rng.choice(names, (2, n))
        predicted = np.where(rng.random(n) < 0.8, actual, wrong)
        return pd.DataFrame(
            {"actual": actual, "predicted": predicted, "score": rng.random(n) / 2 + (predicted == "a") / 2}
        )

    for name, frame, options in (
        ("1 million rows", table(10**6, ["a", "b"]), {}),
        (
            "1 million rows, UTF-16 with decimal commas",
            table(10**6, ["a", "b"]),
            {"sep": ";", "decimal": ",", "encoding": "utf-16"},
        ),
        ("1 million rows, 1,000 classes", table(10**6, ["a", *(f"c{i}" for i in range(999))]), {}),
        ("4 million rows", table(4 * 10**6, ["a", "b"]), {}),
    ):
        frame.to_csv(folder / "p.csv", **options)
        row(name, *command("report", folder / "p.csv", "--positive", "a"))
    book, frame = openpyxl.Workbook(write_only=True), table(10**6, ["a", "b"])
    sheet = book.create_sheet()
    for cells in (list(frame), *frame.itertuples(index=False, name=None)):
        sheet.append(cells)
    book.save(folder / "p.xlsx")
    row("1 million rows, xlsx", *command("report", folder / "p.xlsx", "--positive", "a"))


def lessons() -> None:
    heading("Run All, in a new kernel", "Lesson", "Seconds", "Slowest cell with a picture, s", "Kernel's own MB")
    for path in NOTEBOOKS[:11]:
        manager, client = start_new_kernel(extra_arguments=["--log-level=ERROR"])
        waits = []
        for cell in (cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"):
            start = time.perf_counter()
            client.execute_interactive(cell.source, output_hook=lambda _: None)
            waits.append((time.perf_counter() - start, "image/png" in str(cell.outputs)))
        own = psutil.Process(manager.provisioner.pid).memory_full_info().uss
        picture = max(wait for wait, pictured in waits if pictured)
        row(path.stem[:2], f"{sum(wait for wait, _ in waits):.1f}", f"{picture:.2f}", f"{own / 1e6:.0f}")
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def classroom() -> None:
    heading("A class of 30 kernels, each having run lesson 4", "Total GB, shared pages counted once")
    cells = [cell.source for cell in nbformat.read(NOTEBOOKS[4], 4).cells if cell.cell_type == "code"]
    kernels = []
    try:
        for _ in range(30):
            kernels.append(start_new_kernel(extra_arguments=["--log-level=ERROR"]))
            for source in cells:
                kernels[-1][1].execute_interactive(source, output_hook=lambda _: None)
        row(
            f"{sum(psutil.Process(manager.provisioner.pid).memory_full_info().pss for manager, _ in kernels) / 1e9:.1f}"
        )
    finally:
        for manager, client in kernels:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def slides(folder: Path) -> None:
    heading("`evalkit present`", "Lessons", "Seconds", "File, MB")
    for lessons in [*map(str, range(1, 11)), "0-4"]:
        built = command("present", lessons, "--out", folder / "slides.html", "--no-browser")[0]
        row(lessons, built, f"{(folder / 'slides.html').stat().st_size / 1e6:.1f}")


def learners(folder: Path) -> None:
    heading("Learners' folders", "Command", "Seconds", "Peak MB")
    row("`evalkit update`, on the first release", *command("update", write_all(lessons_of("0.1.0"), folder / "0")))
    copies = [shutil.copytree(folder / "0", folder / str(number)) for number in range(1, 121)]
    row("`evalkit progress`, on 120 folders", *command("progress", *copies))


def site(folder: Path) -> None:
    heading("The site", "Build, s", "Largest page, kB gzipped", "Slowest slider: paint, ms", "Fewest frames a second")
    built, results = command("site", folder)[0], []
    with chromium() as browser:
        page = browser.new_page()
        for path in NOTEBOOKS:
            page.goto((folder / f"{path.stem}.html").as_uri())
            results += [measure(page, slider, 15) for slider in page.get_by_role("slider").all()]
    largest = max(len(gzip.compress(path.read_bytes())) for path in folder.iterdir())
    row(built, largest // 1000, ms(max(results)[0]), f"{min(fps for _, fps in results):.0f}")


def run() -> None:
    with TemporaryDirectory() as folder:
        importing()
        reports(Path(folder))
        lessons()
        classroom()
        learners(Path(folder))


def publishing() -> None:
    with TemporaryDirectory() as folder:
        slides(Path(folder))
        site(Path(folder, "site"))

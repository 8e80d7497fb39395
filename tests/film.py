"""Make the README's moving picture, by dragging a real slider in Chromium: `python -m tests.film`."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from evalkit.course.lesson00 import first_filter
from tests.browser.driving import chromium

OUT = Path(__file__).parents[1] / "docs/slider.gif"
STOPS = [*range(50, 14, -2), *range(14, 86, 2), *range(86, 50, -2)]

if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        first_filter().save(saved := Path(folder, "slider.html"))
        page, frames = browser.new_page(viewport={"width": 720, "height": 700}), []
        page.goto(saved.as_uri())
        for stop in STOPS:
            page.get_by_role("slider").fill(str(stop))
            page.get_by_role("slider").blur()
            frames.append(Image.open(io.BytesIO(page.locator("figure").screenshot())).convert("RGB"))
    first, *others = (frame.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE) for frame in frames)
    first.save(OUT, save_all=True, append_images=others, duration=110, loop=0)
    print(OUT.name, f"{OUT.stat().st_size // 1000} kB")

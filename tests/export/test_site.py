"""`evalkit site` and `evalkit present`, on notebooks such as a teacher writes."""

import base64
import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from evalkit.cli import present
from evalkit.cli.main import main
from evalkit.export.blocks import MOST_WORDS
from evalkit.export.screens import screens_of
from tests.course.running import NOTEBOOKS


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(c) if isinstance(c, str) else c for c in cells]), path)


def build_site(directory):
    return main(["site", str(directory / "out"), "--lessons", str(directory / "in")])


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_site_replaces_only_its_own_untouched_files(tmp_path, capsys):
    write_notebook(tmp_path / "in/a.ipynb", "print('<first>')")
    assert build_site(tmp_path) == 0
    (tmp_path / "out/.DS_Store").write_text("clutter")
    write_notebook(tmp_path / "in/a.ipynb", "print('<second>')")
    assert build_site(tmp_path) == 0 and (tmp_path / "out/.DS_Store").exists()
    page = tmp_path / "out/a.html"
    assert "&lt;second&gt;" in page.read_text()
    for mine in (tmp_path / "out/notes.txt", page):
        mine.write_text("mine")
        assert build_site(tmp_path) == 1 and mine.read_text() == "mine"
        assert mine.name in capsys.readouterr().err
        mine.unlink()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1 / 0", "a.ipynb, cell 1: ZeroDivisionError"),
        ("import evalkit as ek\nek.live(lambda ax, n: 1 / n, n=(0, 2))", "a.ipynb, cell 1: ZeroDivisionError"),
        ("import os\nos._exit(1)", "Python stopped while it ran a.ipynb"),
        (new_markdown_cell("![](gone.png)"), "a.ipynb shows the image gone.png"),
    ],
)
def test_site_stops_at_a_lesson_that_fails(tmp_path, capsys, cell, message):
    write_notebook(tmp_path / "in/a.ipynb", cell)
    assert build_site(tmp_path) == 1
    assert message in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir())


def test_a_teachers_images_links_and_names_all_work(tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (3, 2)).save(picture, "png")
    encoded, lessons = base64.b64encode(picture.getvalue()).decode(), tmp_path / "in"
    text = (
        "![a](attachment:my%20shot.png) ![b](img/b.png) <img alt='c' src='img/b.png'> "
        "[data](img/d.csv) [next](week#2.ipynb) [too](week%232.ipynb#Top) [ours](credits.ipynb) [secret](../secret.txt)"
    )
    failing = new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    cell = new_markdown_cell(text, attachments={"my shot.png": {"image/png": encoded}})
    write_notebook(lessons / "a.ipynb", cell, failing, "import ipywidgets\nipywidgets.IntSlider()")
    write_notebook(lessons / "week#2.ipynb", new_markdown_cell("# Top"))
    write_notebook(lessons / "credits.ipynb", new_markdown_cell("# Our thanks"))
    (lessons / "img").mkdir()
    for name in ("img/b.png", "img/d.csv", "../secret.txt", "._a.ipynb"):
        (lessons / name).write_bytes(picture.getvalue())

    assert build_site(tmp_path) == build_site(tmp_path) == 0
    out = tmp_path / "out"
    page = BeautifulSoup((out / "a.html").read_text(), "html.parser")
    assert [image["src"] for image in page("img")] == [f"data:image/png;base64,{encoded}"] * 3
    links = ["img/d.csv", "week%232.html", "week%232.html#Top", "credits.html", "../secret.txt"]
    assert [link["href"] for link in page.select("main a")] == links
    assert page.select_one("nav [href='week%232.html']") and "needs Python" in page.text
    assert (out / "img/d.csv").exists() and not list(out.rglob("secret.txt"))
    assert "Our thanks" in (out / "credits.html").read_text()
    assert "Spambase" in (out / page.find("a", string="Data and credits")["href"]).read_text()


def test_what_is_wrong_is_noticed_before_anything_runs(tmp_path, capsys):
    lessons = tmp_path / "in"
    write_notebook(lessons / "a.ipynb", f"open({str(lessons / 'ran')!r}, 'w')")
    mine = lessons / "a.ipynb"
    for words in (
        ["site", mine / "out", "--lessons", lessons],
        ["present", mine, "--out", tmp_path / "absent/slides.html"],
        ["present", mine, "--out", mine],
    ):
        assert main(list(map(str, words))) == 1
    (lessons / "b.ipynb").write_text('{"cells": [')
    assert build_site(tmp_path) == 1 and "b.ipynb is damaged" in capsys.readouterr().err
    assert not (lessons / "ran").exists()


def test_ctrl_c_stops_the_kernels_and_leaves_the_earlier_build(tmp_path):
    write_notebook(tmp_path / "in/a.ipynb", "1")
    assert build_site(tmp_path) == 0
    before, started = read_files(tmp_path / "out"), tmp_path / "pid"
    write_notebook(
        tmp_path / "in/a.ipynb",
        f"import os, time\nprint(os.getpid(), file=open({str(started)!r}, 'w'))\ntime.sleep(3600)",
    )
    command = [sys.executable, "-m", "evalkit", "site", "out", "--lessons", "in"]
    restore_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=restore_sigint) as build:
        while not (started.exists() and started.read_text()):
            assert build.poll() is None
            time.sleep(0.1)
        build.send_signal(signal.SIGINT)
        assert build.wait(60) == 130 and build.stderr.read() == b""
    assert read_files(tmp_path / "out") == before
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        ("1", [1]),
        ("01", [1]),
        ("Confusion", [1]),
        (NOTEBOOKS[1], [1]),
        ("1-3 7 2", [1, 2, 3, 7]),
        ("0,9-10", [0, 9, 10]),
    ],
)
def test_lessons_are_found_by_number_range_name_or_path(words, numbers, monkeypatch, tmp_path):
    built, opened, out = [], [], tmp_path / "a b.html"
    monkeypatch.setattr(present, "build_slides", lambda paths, *_: built.extend(path.name for path in paths))
    monkeypatch.setattr(present.webbrowser, "open", opened.append)
    assert main(["present", *(words.split() if isinstance(words, str) else [str(words)]), "--out", str(out)]) == 0
    assert built == [NOTEBOOKS[number].name for number in numbers] and opened == [out.as_uri()]


@pytest.mark.parametrize("words", ["99", "4-1", "11-14"])
def test_an_unknown_lesson_lists_the_others(words, capsys):
    assert main(["present", words]) == 1
    assert "01-confusion-matrix" in capsys.readouterr().err


def texts(screen):
    return [BeautifulSoup("".join(block.html for block in step), "html.parser").text for step in screen.steps]


def test_slideshow_metadata_cuts_the_screens():
    cuts = {"# A\none": "slide", "two": "-", "three": "fragment", "note": "notes", "## B": "skip", "four": "subslide"}
    cells = [new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}}) for text, kind in cuts.items()]
    first, second = screens_of(new_notebook(cells=cells), Path())
    assert (first.heading, texts(first), first.notes) == ("A", ["onetwo", "three"], ["<p>note</p>\n"])
    assert (second.heading, texts(second)) == ("B", ["four"])


def test_whatever_a_teachers_notebook_shows_reaches_the_slides_in_order(tmp_path):
    write_notebook(
        tmp_path / "a.ipynb",
        new_markdown_cell("# Title"),
        new_markdown_cell("## Sums\n\n\\begin{align}a &= b\\end{align}"),
        "import math; math.sqrt(1369)",
        "from ipywidgets import interact\ninteract(lambda n: n, n=(1, 5));",
        "import matplotlib.pyplot as plt\nfor n in 'ab':\n    plt.plot([1]); plt.show(); print('after', n)",
        "for n in range(100):\n    print(n, flush=True)",
        "import pandas\npandas.DataFrame({'x': [1]}).style.highlight_max()",
    )
    assert main(["present", str(tmp_path / "a.ipynb"), "--out", str(tmp_path / "a.html"), "--no-browser"]) == 0
    deck = BeautifulSoup((tmp_path / "a.html").read_text(), "html.parser")
    title, *screens = deck.select(".content")
    assert deck.h1.text == "Title" and not title.text.strip()
    assert all(screen.text.strip() or screen.select("svg, img") for screen in screens)
    assert screens[0].math and "37.0" in deck.main.text and "begin" not in deck.main.text
    shown = deck.select(".content > .ek-slide-picture, .content > pre:-soup-contains('after')")
    assert [part.name == "pre" for part in shown] == [False, True, False, True]
    assert max(len(part.text.splitlines()) for part in deck.select(".content pre")) == 16


def test_each_thing_to_try_is_a_step_under_the_picture_however_short():
    picture = new_output("display_data", {"text/html": '<figure class="ek-live"></figure>'})
    cells = [new_code_cell("draw()", outputs=[picture]), new_markdown_cell("**Try this.**\n\n- Drag it.\n- Reset.")]
    (screen,) = screens_of(new_notebook(cells=cells), Path())
    assert texts(screen) == ["", "Drag it.", "Reset."]


def test_notes_stay_with_the_fold_before_them():
    cuts = {"<details><summary>Why</summary>\n\none\n\n</details>": "slide", "note": "notes", "two": "slide"}
    cells = [new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}}) for text, kind in cuts.items()]
    assert [(s.heading, len(s.notes)) for s in screens_of(new_notebook(cells=cells), Path())] == [("Why", 1), ("", 0)]


def test_long_text_is_parted_between_sentences_and_none_is_lost():
    sentences = [f"Sentence *number* {n} has a few more words in it." for n in range(40)]
    screens = screens_of(new_notebook(cells=[new_markdown_cell(" ".join(sentences))]), Path())
    shown = [texts(screen)[0].strip() for screen in screens]
    assert " ".join(shown) == " ".join(sentences).replace("*", "")
    assert all(text.endswith(".") and text.count("Sentence") * 9 <= MOST_WORDS for text in shown)


OWN_EXERCISE = "import evalkit as ek\nanswer = 6 * 7\nek.check(ek.Exercise(lambda: 42), answer)"


def test_builds_publish_nothing_private_and_leave_the_source_unchanged(tmp_path, capsys):
    source = tmp_path / "in"
    write_notebook(
        source / "a.ipynb",
        "import evalkit as ek\nopen('side-effect', 'w').close()",
        'def double(x):\n    return x + x  # PRIVATE\n\nek.check("double", double)',
        new_markdown_cell("PRIVATE", metadata={"tags": ["remove-cell"], "slideshow": {"slide_type": "notes"}}),
        new_markdown_cell("[exam](exam.txt) [log](evalkit-progress.jsonl)"),
        "ek.progress()",
    )
    write_notebook(source / "Untitled.ipynb", "'PRIVATE'")
    (tmp_path / "exam.txt").write_text("PRIVATE")
    (source / "exam.txt").symlink_to(tmp_path / "exam.txt")
    (source / "evalkit-progress.jsonl").write_text("PRIVATE")
    before = read_files(source)
    assert build_site(tmp_path) == 0
    output = capsys.readouterr().out
    assert "Published:\n  a.ipynb\nLeft out:" in output and "Untitled.ipynb: untitled" in output
    assert main(["present", str(source / "a.ipynb"), "--out", str(tmp_path / "out/s.html"), "--no-browser"]) == 0
    assert not [path for path, content in read_files(tmp_path / "out").items() if b"PRIVATE" in content]
    assert read_files(source) == before


def test_own_exercise_that_checks_as_correct_stops_the_site_unless_tagged(tmp_path, capsys):
    removed = new_markdown_cell("Note", metadata={"tags": ["remove-cell"]})
    write_notebook(tmp_path / "in/a.ipynb", removed, OWN_EXERCISE)
    assert build_site(tmp_path) == 1
    assert "a.ipynb, cell 2 checks as correct" in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir())
    write_notebook(tmp_path / "in/a.ipynb", new_code_cell(OWN_EXERCISE, metadata={"tags": ["keep-answer"]}))
    assert build_site(tmp_path) == 0

"""Every slide of every lesson, walked through with a clicker, and the teacher's guide held against them."""

import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from evalkit.cli.main import main
from tests.course.running import PATHS

from .slide_checks import FAULTS

LESSONS = [number for number in PATHS if number <= "11"]
GUIDE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
SHOWN = "document.querySelector('.current').innerText + document.querySelector('nav output').value"
STOPS = """() => [...document.querySelectorAll(".ek-live > script")]
    .flatMap(script => JSON.parse(script.textContent).controls).map(({ name, labels }) => [name, labels])"""


@pytest.fixture(scope="module")
def slides(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")

    def address(lesson):
        out = folder / f"{Path(lesson).stem}.html"
        assert out.exists() or main(["present", str(lesson), "--out", str(out), "--no-browser"]) == 0
        return out.as_uri()

    return address


def walk(page):
    """Press Page Down to the end, and yield each place on the way."""
    place = None
    while place != (place := page.evaluate("location.hash")):
        yield place
        page.keyboard.press("PageDown")


def go_to(page, selector):
    place = page.evaluate("s => [...document.querySelectorAll('.screen')].findIndex(e => e.querySelector(s))", selector)
    page.evaluate("place => location.hash = place + 1", place)
    expect(page.locator(f".current {selector}").first).to_be_visible()


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)], ids=str)
@pytest.mark.parametrize("number", LESSONS)
def test_every_screen_fits_and_every_press_changes_it(page, slides, number, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    page.goto(slides(number))
    faults, shown = {}, None
    for place in walk(page):
        assert shown != (shown := page.evaluate(SHOWN)), place
        faults[place] = page.evaluate(FAULTS)
        for key in ("End", "Home"):
            for slider in page.locator(".current [type=range]").all():
                slider.press(key)
                faults[place] += page.evaluate(FAULTS)
        shown = page.evaluate(SHOWN)
    assert {place: found for place, found in faults.items() if found} == {}
    assert re.fullmatch(r"(\d+) / \1", page.locator("nav output").inner_text())


@pytest.mark.parametrize("number", LESSONS[1:-1])
def test_predicting_comes_first_then_trying_then_the_explanation(page, slides, number):
    page.goto(slides(number))
    order = page.evaluate(
        """[...document.querySelectorAll(".screen")].map(screen =>
            screen.querySelector(".ek-control") && screen.querySelector(".step") ? "T"
            : screen.querySelector(".content").textContent.includes("Predict.") ? "P"
            : screen.querySelector("h1").textContent.startsWith("What you should") ? "E" : "").join("")"""
    )
    assert re.fullmatch("(PTE+)+", order)


@pytest.mark.parametrize("number", LESSONS[1:-1])
def test_the_guides_votes_and_settings_are_on_the_slides(page, slides, number):
    notes = re.search(rf"(?ms)^### {int(number)}\. .*?(?=^##|\Z)", GUIDE)[0]
    vote, show = (re.search(rf"(?m)^- \*\*{name}\.\*\*(.*)", notes)[1] for name in ("Vote", "Show"))
    page.goto(slides(number))
    assert re.search("“(.+?)”", vote)[1] in " ".join(" ".join(page.locator(".content").all_text_contents()).split())
    stops, control = page.evaluate(STOPS), None
    settings = re.findall(r"\*\*(.+?)\*\*|\*(.+?)\*", show)
    assert len(settings) > 3
    for value, name in settings:
        control = name or control
        assert any(control == found and (name or value in words) for found, words in stops), (control, value)


def test_a_clicker_an_overview_notes_and_a_reload(page, slides):
    page.goto(slides("01"))
    assert "actual = [S, N, N, S" in "".join(page.locator(".content").all_text_contents())
    go_to(page, "[type=range]")
    slider, start = page.locator(".ek-live").first.get_by_role("slider", include_hidden=True), page.url
    slider.press("ArrowRight")
    assert page.url == start
    slider.press("PageDown")
    expect(slider).to_have_value("1")
    assert page.url == f"{start}.1"
    page.reload()
    expect(page.locator(".current .step:not(.waiting)")).to_contain_text("Go on one step")
    page.keyboard.press("PageUp")
    assert page.url == start

    page.keyboard.press("o")
    page.locator(".screen", has_text="Recap").last.click()
    expect(page.locator(".screen:visible")).to_have_count(1)
    expect(page.get_by_text("In scikit-learn")).to_be_hidden()
    page.keyboard.press("n")
    expect(page.get_by_text("In scikit-learn")).to_be_visible()


def test_an_answer_waits_for_a_key_and_stays_off_the_handout(page, slides):
    page.goto(slides("01"))
    go_to(page, ".ek-quiz")
    quiz = page.locator(".current .ek-quiz")
    assert "upper-alpha" in quiz.locator("label").first.evaluate("label => getComputedStyle(label, '::before').content")
    expect(quiz.locator(".ek-callout")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(quiz).to_contain_text("Right.")
    page.emulate_media(media="print")
    assert all(
        part.is_visible()
        for part in page.locator(".screen:not(:has(.content .ek-solution)), .step, .ek-quiz label").all()
    )
    expect(page.locator(".ek-quiz .ek-callout:visible, .ek-solution:visible, .ek-controls:visible")).to_have_count(0)


def test_arrow_keys_select_an_option_without_submitting_it(page, slides):
    page.goto(slides("01"))
    go_to(page, ".ek-quiz")
    quiz, start = page.locator(".current .ek-quiz"), page.url
    quiz.get_by_role("radio").first.press("ArrowDown")
    expect(quiz.get_by_role("radio").nth(1)).to_be_checked()
    expect(quiz.locator(".ek-callout")).to_have_count(0)
    assert page.evaluate(FAULTS) == []
    quiz.get_by_role("button", name="Check").click()
    expect(quiz.locator(".ek-callout")).to_have_count(1)
    assert page.url == start


def test_a_notebook_without_slideshow_metadata_gives_usable_slides(page, slides, tmp_path):
    lesson = nbformat.read(PATHS["01"], 4)
    for cell in lesson.cells:
        cell.metadata = {}
    nbformat.write(lesson, tmp_path / "uncut.ipynb")
    page.goto(slides(tmp_path / "uncut.ipynb"))
    assert [(place, faults) for place in walk(page) if (faults := page.evaluate(FAULTS))] == []
    assert "In scikit-learn" in "".join(page.locator(".content").all_text_contents())

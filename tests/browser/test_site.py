"""The whole website, opened straight from disk."""

import gzip
import json
import random
import re
from urllib.parse import unquote

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import evalkit as ek
from evalkit.cli.main import main
from tests.course.running import NOTEBOOKS, PATHS, run_lesson

from .driving import submit_option

SMALLEST_LABEL = """Math.min(99, ...[...document.querySelectorAll("svg text")].map(text => {
    const { a, b } = text.getScreenCTM();
    return parseFloat(text.style.fontSize) * Math.hypot(a, b) }))"""
SCROLLING = """selector => [...document.querySelectorAll(selector)]
    .filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.innerText.slice(0, 40))"""
KEYS = {path.stem: key for key, path in PATHS.items()}
every_page = pytest.mark.parametrize("name", [path.stem for path in NOTEBOOKS])


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    assert main(["site", str(out)]) == 0
    return out


@every_page
def test_a_page_is_small_linked_accessible_and_fits_a_phone(page, site, name):
    html = (site / f"{name}.html").read_bytes()
    assert len(gzip.compress(html)) < 1_000_000
    for link in BeautifulSoup(html, "html.parser").select("a[href]"):
        file, _, section = unquote(link["href"]).partition("#")
        target = (site / (file or f"{name}.html")).read_text(encoding="utf-8")
        assert not section or f'id="{section}"' in target, link
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((site / f"{name}.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(SMALLEST_LABEL) >= 12
    assert page.locator(".ek-picture[tabindex='0']").count() == 0, "no picture has to be scrolled sideways"
    assert all(track.bounding_box()["width"] > 335 for track in page.get_by_role("slider").all())
    assert "$" not in "".join(page.locator("main > p").all_inner_texts()), "formulas are set, not left as TeX"
    page.wait_for_timeout(100)  # for the script to fit the tables
    assert page.evaluate(SCROLLING, "table") == [], "every table fits"
    assert page.locator(":is(pre, .formula)[tabindex]").count() == len(page.evaluate(SCROLLING, "pre, .formula"))
    assert "Shift+Enter" not in page.inner_text("main")
    violations = Axe().run(page).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")] == []


@every_page
def test_the_value_shown_matches_the_picture_that_python_draws(page, site, name):
    page.goto((site / f"{name}.html").as_uri())
    rng = random.Random(0)
    for figure, explorable in zip(
        page.locator("figure.ek-live").all(), run_lesson(KEYS[name]).explorables, strict=True
    ):
        for _ in range(3):
            values = {}
            for key, control in explorable.control_options.items():
                field = figure.get_by_label(control.widget.description, exact=True)
                stops = dict(zip(control.labels, control.values, strict=True))
                if field.get_attribute("type") == "range":
                    field.fill(str(rng.randint(0, int(field.get_attribute("max")))))
                    values[key] = stops[field.get_attribute("aria-valuetext")]
                elif field.get_attribute("type") == "checkbox":
                    values[key] = rng.random() < 0.5
                    field.set_checked(values[key])
                else:
                    values[key] = stops[field.select_option(index=rng.randrange(len(stops)))[0]]
            frame = explorable.set(**values).frame
            assert figure.get_by_role("img").get_attribute("aria-label") == frame.description
            drawn = BeautifulSoup("".join(frame.picture.layers), "html.parser")
            assert figure.locator("svg text").all_text_contents() == [text.text for text in drawn("text")]
            assert figure.locator("svg path").count() == len(drawn("path"))
        explorable.reset()


def test_the_start_page_works_by_keyboard(page, site):
    page.goto((site / "index.html").as_uri())
    start = page.locator(".ek-caption").inner_text()
    page.get_by_role("slider", name="threshold").press("Home")
    expect(page.locator(".ek-caption")).to_contain_text("36 of 36")
    page.get_by_role("button", name="Reset").press("Enter")
    expect(page.locator(".ek-caption")).to_have_text(start)

    assert "Right." not in page.inner_text("main") and "2 * x" not in page.inner_text("main")
    page.get_by_label("Nowhere.").press("Space")
    page.keyboard.press("Enter")
    expect(page.locator(".ek-quiz")).to_contain_text("Right.")
    expect(page.locator(".ek-exercise")).to_contain_text("compare your answer with the solution")
    page.locator("summary", has_text="Solution").press("Enter")
    assert "2 * x" in page.inner_text("main")
    page.get_by_role("link", name="On: ").press("Enter")
    expect(page.locator("h1")).to_contain_text("The confusion matrix")


@pytest.mark.parametrize(
    ("typed", "number"),
    [("100/115", 100 / 115), ("0,87", 0.87), (" 87 %", 0.87), (".869", 0.869), ("87", 87), ("100 / 120", 100 / 120)],
)
def test_a_number_gets_the_checkers_reply(page, site, typed, number):
    page.goto((site / "01-confusion-matrix.html").as_uri())
    box, verdict = page.locator("[data-task$=share-of-b]"), ek.check("share-of-b", number)
    box.get_by_label("Your answer").fill(typed)
    page.keyboard.press("Enter")
    assert box.locator("[aria-live]").inner_text() == repr(verdict).partition(" You gave")[0].replace("`", "")


def test_answers_are_kept_shown_and_cleared(page, site):
    page.goto((site / "01-confusion-matrix.html").as_uri())
    box, quiz = page.locator("[data-task$=missed-patients]"), page.locator(".ek-quiz").first
    box.get_by_label("Your answer").fill("1")
    page.keyboard.press("Enter")
    submit_option(quiz.get_by_label("A true positive."))
    submit_option(quiz.get_by_label("A false positive."))
    page.goto((site / "index.html").as_uri())
    row = page.locator(".ek-progress tr", has_text="1. The confusion")
    expect(row).to_contain_text(re.compile(r"1 of 7.*✓.*0 of 3\s+✗", re.DOTALL))
    expect(page.locator(".ek-advice")).to_contain_text("1. The confusion")
    page.go_back()
    expect(quiz.get_by_label("A false positive.")).to_be_checked()
    expect(quiz).to_contain_text("Right.")
    expect(box).to_contain_text("Correct.")

    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Clear my answers").click()
    expect(page.locator("input:checked, [aria-live] .ek-callout")).to_have_count(0)


def test_stored_answers_of_format_1_give_the_self_tests_total(page, site):
    answers = [
        {"task": "11-test-yourself question final-leak", "status": "not yet", "option": "\nThe words."},
        {"task": "11-test-yourself question final-ship", "status": "correct", "option": "\nModel D."},
    ]
    page.goto((site / "11-test-yourself.html").as_uri())
    stored = json.dumps({"format": 1, "answers": answers})
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [f"evalkit {site}/", stored])
    page.reload()
    expect(page.get_by_label("The words.")).to_be_checked()
    expect(page.locator(".ek-total")).to_contain_text("1 of 10")
    page.locator(".ek-total").get_by_role("link").click()
    expect(page.get_by_role("heading", name="Rows that belong together")).to_be_in_viewport()


def test_practice_is_checked_in_the_page(page, site):
    page.goto((site / "practice.html").as_uri())
    problem, seen = page.locator(".ek-practice:has([data-topic=recall]) .ek-problem").last, set()
    for _ in range(5):
        seen.add(problem.text_content())
        answer = re.findall(r"\d+/\d+", problem.locator("details", has_text="Solution").text_content())[-1]
        problem.get_by_label("Your answer").fill(answer)
        page.keyboard.press("Enter")
        expect(problem.locator("[aria-live]")).to_have_text("Correct.")
        problem.get_by_role("button", name="Another problem").click()
    assert len(seen) == 5

"""Answers on a site that is built from a teacher's own exercises and questions."""

import json
import random

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from evalkit.cli.main import main
from evalkit.exercises.answer_log import Answer, AnswerLog
from evalkit.exercises.progress import Progress

from .driving import submit_option, write_notebook

SETUP = """import evalkit as ek
def create_question(text):
    return ek.Question(text, [ek.Option(letter, "", right=letter == "C.") for letter in ("A.", "B.", "C.")])"""
LESSONS = {
    "00-start": [SETUP, 'ek.quiz("no-mistakes")', 'ek.check("double", ...)', "ek.progress()"],
    "01-own items": [
        SETUP,
        "count = ek.Exercise(lambda: 7)\nek.check(count, ...)",
        "halve = ek.Exercise(lambda x: x / 2, cases=[(4,)])\nek.check(halve, ...)",
        'question = create_question("Single?\\nSecond line.")\nek.quiz(question)',
        'first, second = map(create_question, ["Same?\\nOne.", "Same?\\nTwo."])\nek.quiz(first)\nek.quiz(second)',
    ],
    "02-loop": [
        SETUP,
        'for number in range(10):\n    ek.quiz(create_question(f"Number {number}?"))',
        'ek.progress("02-loop")',
    ],
    "03-practice": [SETUP, 'ek.check("share-of-b", ...)', 'ek.practice("recall")'],
}
# Written by the site that 47c152f builds from LESSONS.
RELEASED_STORAGE = r"""{"format":1,"answers":[
{"task":"00-start question no-mistakes","status":"correct","option":"\nNowhere."},
{"task":"00-start exercise double","status":"correct"},
{"task":"01-own items exercise count","status":"correct","typed":"7"},
{"task":"01-own items exercise halve","status":"correct"},
{"task":"01-own items question Single?","status":"correct","option":"\nC."},
{"task":"01-own items question Single?","status":"not yet","option":"\nB."},
{"task":"03-practice exercise share-of-b","status":"correct","typed":"0.87"},
{"task":"practice recall","status":"not yet"}]}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    lessons, output_directory = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("site")
    for name, cells in LESSONS.items():
        write_notebook(lessons / f"{name}.ipynb", new_markdown_cell(f"# {name}"), *cells)
    assert main(["site", str(output_directory), "--lessons", str(lessons)]) == 0
    return output_directory


def open_lesson(page, site, name):
    page.goto((site / f"{name}.html").as_uri())


def write_storage(page, site, text):
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [f"evalkit {site}/", text])
    page.evaluate("dispatchEvent(new Event('storage'))")  # as when another tab writes


def read_scores(page, site):
    open_lesson(page, site, "00-start")
    return page.locator(".ek-score").all_inner_texts()


def test_ten_right_answers_by_keyboard_score_ten(page, site):
    open_lesson(page, site, "02-loop")
    assert "create_question(f" not in page.inner_text("main")
    page.get_by_role("radio").first.focus()
    for index, quiz in enumerate(page.locator(".ek-quiz").all()):
        page.keyboard.press("Enter")
        expect(quiz).to_contain_text("Choose an option first.")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowDown")
        expect(quiz.locator("[aria-live]")).to_be_empty()
        for key in ("Enter", "Tab", "Tab") if index % 2 else ("Tab", "Space", "Tab"):
            page.keyboard.press(key)
        expect(quiz).to_contain_text("Right.")
    expect(page.locator(".ek-total")).to_contain_text("10 of 10")
    assert read_scores(page, site)[4] == "10 of 10"


def test_own_items_are_stored_and_counted_separately(page, site):
    open_lesson(page, site, "01-own items")
    page.get_by_label("Your answer").fill("7")
    page.keyboard.press("Enter")
    quizzes = page.locator(".ek-quiz")
    quizzes.nth(0).get_by_label("A.").check()
    submit_option(quizzes.nth(2).get_by_label("C."))
    page.reload()
    expect(page.locator("input:checked")).to_have_count(1)
    expect(quizzes.nth(2)).to_contain_text("Right.")
    assert read_scores(page, site) == ["0 of 1", "0 of 1", "1 of 2", "1 of 3", "0 of 10", "0 of 1"]


def test_storage_of_the_released_site_is_restored(page, site):
    open_lesson(page, site, "01-own items")
    write_storage(page, site, RELEASED_STORAGE)
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("7")
    expect(page.get_by_role("checkbox")).to_be_checked()
    expect(page.locator(".ek-quiz").first.get_by_label("B.")).to_be_checked()
    assert read_scores(page, site) == ["1 of 1", "1 of 1", "2 of 2", "1 of 3", "0 of 10", "1 of 1"]
    expect(page.get_by_label("Nowhere.")).to_be_checked()

    submit_option(page.get_by_label("Far left."))
    stored = json.loads(page.evaluate("key => localStorage.getItem(key)", f"evalkit {site}/"))
    assert stored["answers"][:-1] == json.loads(RELEASED_STORAGE)["answers"]


def test_storage_failure_is_reported_at_each_kind_of_answer(page, site):
    open_lesson(page, site, "01-own items")
    page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage.setItem(size, "x".repeat(size)) } catch {}
    }""")
    submit_option(page.get_by_label("C.").first)
    page.get_by_role("checkbox").check()
    page.get_by_label("Your answer").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator(".ek-task").get_by_role("alert")).to_contain_text(["was not recorded"] * 3)

    open_lesson(page, site, "03-practice")
    problem = page.locator(".ek-problem")
    problem.get_by_label("Your answer").fill("-5")
    page.keyboard.press("Enter")
    expect(problem.get_by_role("alert")).to_contain_text("was not recorded")
    page.evaluate("localStorage.clear()")
    page.keyboard.press("Enter")
    expect(problem.get_by_role("alert")).to_have_count(0)
    assert "practice recall" in page.evaluate("JSON.stringify(localStorage)")


def test_next_task_matches_python(page, site, tmp_path):
    open_lesson(page, site, "00-start")
    tasks = json.loads(page.locator(".ek-task-list").get_attribute("data-tasks"))
    for name in LESSONS:  # the same tasks as a learner's directory
        cells = [new_markdown_cell(f"# {name}")]
        for task in (task for task in tasks if task["lesson"] == name):
            function = "check" if task["kind"] == "exercise" else "quiz"
            cells.append(f"ek.{function}('{task['name']}')")
        write_notebook(tmp_path / f"{name}.ipynb", *cells)
    rng, log, links = random.Random(0), AnswerLog(tmp_path), set()
    for trial in range(30):
        fractions = {name: rng.choice([0, 0.5, 0.8, 1]) if trial else 1 for name in LESSONS}
        answered = [task for task in tasks if rng.random() < fractions[task["lesson"]]]
        answers = [(task, "not yet" if trial and rng.random() < 0.2 else "correct") for task in answered]
        log.path.write_text("")
        for task, status in answers:
            log.append(Answer(task["kind"], task["name"], status))
        stored = [{"task": task["key"], "status": status} for task, status in answers]
        write_storage(page, site, json.dumps({"format": 1, "answers": stored}))
        progress = Progress(tmp_path)
        assert page.locator(".ek-advice").inner_text() == f"Go on with {progress.advice}."
        link = page.locator(".ek-advice a").get_attribute("href")
        assert link == (progress.next_task and progress.next_task.link.replace(".ipynb", ".html"))
        links.add(link)
    assert len(links) == len(LESSONS) + 1
